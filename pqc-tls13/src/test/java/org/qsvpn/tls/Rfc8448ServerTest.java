package org.qsvpn.tls;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.message.HandshakeType;
import org.qsvpn.tls.protocol.CipherSuite;
import org.qsvpn.tls.protocol.Next;

/**
 * Plays RFC 8448's clients to our server. Its EncryptedExtensions differ from ours, so the comparison ends with
 * ServerHello and the handshake key, which must open the RFC's own flight.
 */
class Rfc8448ServerTest {
    @ParameterizedTest
    @ValueSource(strings = {"Simple_1RTT_Handshake", "Client_Authentication_Handshake", "Middlebox_Compatibility_Mode"})
    void answersWithTheSameServerHelloAndKey(String name) throws Exception {
        Trace trace = new Trace(name);
        List<String> log = new ArrayList<>();
        End server = new End(TlsEngine.server(TestPki.of("P-256")
                .serverSettings()
                .withClassicalFallback()
                .withCipherSuites(List.of(CipherSuite.TLS_AES_128_GCM_SHA256))
                .withRandom(Trace.replaying(trace.get("Server_RNG_Pool")))
                .withCredentials(Credential.of(
                        TestPki.of("P-256").server.chain(), (scheme, message) -> new CompletableFuture<>()))
                .withKeyLog(log::add)));
        server.receive(trace.get("Record_ClientHello_1"));
        assertArrayEquals(trace.get("Record_ServerHello"), server.takeRecords().get(0));

        Relay opener = new Relay("SERVER", log, log, server);
        opener.edit(item -> List.of());
        byte[] flight = trace.get("Record_ServerHandshakeMessages");
        opener.carry(Arrays.copyOfRange(flight, flight[0] == Item.CHANGE_CIPHER_SPEC ? 6 : 0, flight.length));
        assertEquals(
                Bytes.of(trace.get("Message_Server_Finished")),
                opener.first(HandshakeType.FINISHED).content());
    }

    @Test
    void skipsEarlyDataUnderATicketThatIsNotOurs() throws Exception {
        Trace trace = new Trace("Resumed_0RTT_Handshake");
        End server = new End(TlsEngine.server(
                TestPki.of("P-256").serverSettings().withClassicalFallback().withTicketsIssued(Duration.ofHours(1))));
        server.receive(trace.get("Record_ClientHello_1"));
        server.receive(trace.get("Record_Client_EarlyAppData"));
        assertEquals(Next.RECEIVE, server.engine.next());
        assertEquals("", server.text());
    }
}
