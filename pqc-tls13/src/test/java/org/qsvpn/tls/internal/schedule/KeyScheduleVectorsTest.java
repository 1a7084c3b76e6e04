package org.qsvpn.tls.internal.schedule;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.qsvpn.pqc.Secret;
import org.qsvpn.testing.Prerequisites;
import org.qsvpn.tls.Trace;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.message.ClientHello;
import org.qsvpn.tls.internal.message.ExtensionType;
import org.qsvpn.tls.internal.message.HandshakeType;
import org.qsvpn.tls.internal.message.Message;
import org.qsvpn.tls.internal.message.OfferedKey;
import org.qsvpn.tls.protocol.CipherSuite;

class KeyScheduleVectorsTest {
    private static final CipherSuite SHA_256_SUITE = CipherSuite.TLS_AES_128_GCM_SHA256;

    @Test
    void passesEveryAcvpCase() throws IOException {
        Map<Integer, JsonNode> answers = new HashMap<>();
        for (JsonNode group : read("expectedResults").get("testGroups")) {
            group.get("tests").forEach(answer -> answers.put(answer.get("tcId").asInt(), answer));
        }
        int cases = 0;
        for (JsonNode group : read("prompt").get("testGroups")) {
            CipherSuite suite = group.get("hmacAlg").asText().equals("SHA2-256")
                    ? SHA_256_SUITE
                    : CipherSuite.TLS_AES_256_GCM_SHA384;
            for (JsonNode prompt : group.get("tests")) {
                check(suite, prompt, answers.get(prompt.get("tcId").asInt()));
                cases++;
            }
        }
        assertEquals(250, cases);
    }

    private static void check(CipherSuite suite, JsonNode prompt, JsonNode answer) {
        Transcript transcript = new Transcript(suite);
        Function<String, Bytes> hashAfter = field -> {
            transcript.add(new Message(HandshakeType.FINISHED, Bytes.of(bytes(prompt, field))));
            return transcript.hash();
        };
        BiConsumer<String, Secret> expect = (field, secret) ->
                assertArrayEquals(bytes(answer, field), secret.exposeCopy(), field + " of case " + prompt.get("tcId"));

        EarlySecrets early = prompt.has("psk")
                ? new EarlySecrets(suite, Secret.take(bytes(prompt, "psk")))
                : EarlySecrets.withoutKey(suite);
        Bytes clientHelloHash = hashAfter.apply("helloClientRandom");
        expect.accept("clientEarlyTrafficSecret", early.derive("c e traffic", clientHelloHash));
        expect.accept("earlyExporterMasterSecret", early.derive("e exp master", clientHelloHash));

        Secret shared = prompt.has("dhe")
                ? Secret.take(bytes(prompt, "dhe"))
                : SuiteHash.of(suite).zeros();
        HandshakeSecrets handshake = early.next(suite, shared, hashAfter.apply("helloServerRandom"));
        expect.accept("clientHandshakeTrafficSecret", handshake.client().secret());
        expect.accept("serverHandshakeTrafficSecret", handshake.server().secret());

        MainSecrets main = handshake.next(hashAfter.apply("finishedServerRandom"));
        expect.accept("clientApplicationTrafficSecret", main.client().secret());
        expect.accept("serverApplicationTrafficSecret", main.server().secret());

        SessionSecrets session = main.next(hashAfter.apply("finishedClientRandom"));
        expect.accept("exporterMasterSecret", session.exporterSecret());
        expect.accept("resumptionMasterSecret", session.resumptionSecret());
    }

    @Test
    void makesTheBinderOfRfc8448() throws Exception {
        Trace trace = new Trace("Resumed_0RTT_Handshake");
        Message hello = trace.message(HandshakeType.CLIENT_HELLO, "Record_ClientHello_1");
        List<OfferedKey> keys = ClientHello.parse(hello)
                .extensions()
                .find(ExtensionType.PRE_SHARED_KEY, OfferedKey::readAll)
                .orElseThrow();
        // The stored session is DER, and the key is its first OCTET STRING of 32 bytes.
        String stored = HexFormat.of().formatHex(trace.get("Client_SessionData"));
        int at = stored.indexOf("0420") + 4;
        EarlySecrets early =
                new EarlySecrets(SHA_256_SUITE, Secret.take(HexFormat.of().parseHex(stored, at, at + 64)));
        assertEquals(
                keys.get(0).binder(),
                early.binder(new Transcript(SHA_256_SUITE).hashWith(OfferedKey.boundPart(hello, keys))));
    }

    @Test
    void eachStageWipesTheOneBefore() {
        Bytes hash = new Transcript(SHA_256_SUITE).hash();
        Secret shared = Secret.take(new byte[32]);
        EarlySecrets early = EarlySecrets.withoutKey(SHA_256_SUITE);
        HandshakeSecrets handshake = early.next(SHA_256_SUITE, shared, hash);
        MainSecrets main = handshake.next(hash);
        main.next(hash);
        assertThrows(IllegalStateException.class, () -> early.binder(hash));
        for (Secret wiped : List.of(
                shared,
                handshake.client().secret(),
                handshake.server().secret(),
                main.clientHandshake().secret(),
                main.client().secret(),
                main.server().secret())) {
            assertThrows(IllegalStateException.class, wiped::exposeCopy);
        }
    }

    private static JsonNode read(String name) throws IOException {
        Path file = Prerequisites.vectors("acvp/TLS-v1.3-KDF-RFC8446/" + name + ".json.gz");
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
            return new ObjectMapper().readTree(in);
        }
    }

    private static byte[] bytes(JsonNode node, String field) {
        return HexFormat.of().parseHex(node.get(field).asText());
    }
}
