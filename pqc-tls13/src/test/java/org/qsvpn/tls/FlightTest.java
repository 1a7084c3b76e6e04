package org.qsvpn.tls;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.qsvpn.tls.internal.message.HandshakeType;
import org.qsvpn.tls.protocol.ClientAuth;
import org.qsvpn.tls.protocol.QuantumSafety;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;
import org.qsvpn.x509.Certificate;
import org.qsvpn.x509.Extension;
import org.qsvpn.x509.Name;
import org.qsvpn.x509.issue.CertificateBuilder;
import org.qsvpn.x509.keys.PrivateKeyInfo;

/** Flights of any size, cut into records and reads in any way. */
class FlightTest {
    private final TestPki pki = TestPki.usual();

    @ParameterizedTest
    @EnumSource
    void inputByteByByteGivesTheSameResult(Scenario scenario) throws TlsException {
        Pair whole = scenario.pair().connect();
        Pair split = scenario.pair();
        for (int round = 0; round < 4; round++) {
            dribble(split.client, split.server);
            dribble(split.server, split.client);
        }
        assertEquals(whole.client.session().isResumed(), split.client.session().isResumed());
        assertEquals(
                whole.server.session().peerCertificates(),
                split.server.session().peerCertificates());
        split.client.write("ping");
        dribble(split.client, split.server);
        assertEquals("ping", split.server.text());
    }

    private static void dribble(End from, End to) {
        for (byte[] record : from.takeRecords()) {
            for (byte b : record) {
                to.receive(new byte[] {b});
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void messagesMayBeSplitOverRecordsAtEveryByte(Scenario scenario) {
        Relay.Editor oneByteEach = item -> item.contentType() != Item.HANDSHAKE
                ? List.of(item)
                : IntStream.range(0, item.content().length())
                        .mapToObj(i -> item.withContent(item.content().slice(i, i + 1)))
                        .toList();
        Pair pair = scenario.pair();
        pair.toClient.edit(oneByteEach);
        pair.toServer.edit(oneByteEach);
        Scenario.play(pair);
        assertEquals("datadata", pair.client.text() + pair.server.text());
    }

    @Test
    void threeLargestMlDsaCertificatesEachWay() throws TlsException {
        TestPki root = TestPki.of("ML-DSA-87");
        PrivateKeyInfo middleKey = TestPki.generate("ML-DSA-87");
        Certificate middle = CertificateBuilder.ca(Name.ofCommonName("middle"), middleKey.publicKey())
                .sign(root.ca, root.caKey);
        PrivateKeyInfo key = TestPki.generate("ML-DSA-87");
        Certificate leaf = CertificateBuilder.endEntity(Name.ofCommonName("leaf"), key.publicKey())
                .sign(middle, middleKey);
        TlsSettings both = root.serverSettings()
                .withClientAuth(ClientAuth.REQUIRED)
                .withCertificateCompression(false)
                .withCredentials(Credential.of(TestPki.identity(key, leaf, middle, root.ca)));
        Pair pair = new Pair(both, both, null, null).relayed().connect();
        assertEquals(3, pair.server.session().peerCertificates().size());
        assertTrue(pair.toClient.first(HandshakeType.CERTIFICATE).content().length() > 21_000);
    }

    @Test
    void largestSlhDsaSignature() throws TlsException {
        TestPki hashBased = TestPki.of("SLH-DSA-SHA2-256f");
        Pair pair = new Pair(hashBased.clientSettings(), hashBased.serverSettings())
                .relayed()
                .connect();
        assertEquals(
                2 + 2 + 49_856,
                pair.toClient.first(HandshakeType.CERTIFICATE_VERIFY).body().length());
        assertEquals(QuantumSafety.FULL, pair.client.session().quantumSafety());
    }

    @Test
    void helloLargerThanARecord() throws TlsException {
        List<String> protocols = IntStream.range(0, 64)
                .mapToObj(i -> (100 + i) + "x".repeat(252))
                .toList();
        Pair pair = new Pair(
                        pki.clientSettings().withApplicationProtocols(protocols),
                        pki.serverSettings().withApplicationProtocols(protocols.subList(63, 64)))
                .relayed()
                .connect();
        assertTrue(pair.toServer.first(HandshakeType.CLIENT_HELLO).content().length() > TlsEngine.MAX_PLAINTEXT_SIZE);
        assertEquals(Optional.of(protocols.get(63)), pair.client.session().applicationProtocol());
    }

    @Test
    void messageLimitIsASetting() {
        Pair.assertSays(
                "the limit is 4096",
                new Pair(pki.clientSettings().withMaxMessageSize(4096), pki.serverSettings())
                        .assertClientRefuses(Reason.MESSAGE_TOO_LARGE, 50));
    }

    @Test
    void aCertificateThatWouldExpandOutOfProportionIsSentAsItIs() throws TlsException {
        PrivateKeyInfo key = pki.server.key();
        Certificate padded = CertificateBuilder.server(Name.ofCommonName("padded"), key.publicKey(), TestPki.HOST)
                .extension(Extension.of("2.999.1", false, new byte[300_000]))
                .sign(pki.ca, pki.caKey);
        TlsSettings server = pki.serverSettings().withCredentials(Credential.of(TestPki.identity(key, padded)));
        Pair pair = new Pair(pki.clientSettings(), server).connect();
        assertEquals(List.of(padded), pair.client.session().peerCertificates());
    }
}
