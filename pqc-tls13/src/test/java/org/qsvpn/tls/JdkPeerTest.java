package org.qsvpn.tls;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.qsvpn.tls.internal.schedule.Side;
import org.qsvpn.tls.protocol.CipherSuite;
import org.qsvpn.tls.protocol.ClientAuth;
import org.qsvpn.tls.protocol.NamedGroup;
import org.qsvpn.tls.protocol.Next;
import org.qsvpn.tls.protocol.QuantumSafety;
import org.qsvpn.tls.protocol.TlsException.Reason;

/** The engine against the JDK's own TLS, which is classical, in both roles. {@code side} is ours. */
class JdkPeerTest {
    private TestPki pki = TestPki.of("P-256");
    private End ours;
    private SSLEngine jdk;

    @ParameterizedTest
    @CsvSource({
        "CLIENT, X25519, TLS_AES_256_GCM_SHA384, P-256",
        "SERVER, X25519, TLS_AES_256_GCM_SHA384, P-256",
        "CLIENT, SECP256R1, TLS_AES_128_GCM_SHA256, RSA",
        "SERVER, SECP256R1, TLS_AES_128_GCM_SHA256, RSA",
        "CLIENT, SECP384R1, TLS_CHACHA20_POLY1305_SHA256, Ed25519",
        "SERVER, SECP384R1, TLS_CHACHA20_POLY1305_SHA256, Ed25519"
    })
    void authenticatesBothWaysThenUpdatesKeysAndCloses(Side side, NamedGroup group, CipherSuite suite, String keyType)
            throws Exception {
        pki = TestPki.of(keyType);
        TlsSettings settings = settings(side).withGroups(List.of(group)).withCipherSuites(List.of(suite));
        JdkEnd theirs = join(side, engine(side, settings), context(side));
        theirs.run();
        TlsSession session = ours.session();
        assertEquals(group, session.group());
        assertEquals(QuantumSafety.CLASSICAL, session.quantumSafety());
        assertEquals(suite.name(), jdk.getSession().getCipherSuite());
        assertEquals(Optional.of("h2"), session.applicationProtocol());
        assertEquals("h2", jdk.getApplicationProtocol());
        assertEquals((side == Side.CLIENT ? pki.server : pki.client).chain(), session.peerCertificates());
        assertArrayEquals(
                session.localCertificates().get(0).encoded(),
                jdk.getSession().getPeerCertificates()[0].getEncoded());

        String text = "0123456789".repeat(4000);
        ours.engine.updateKeys();
        ours.write(text);
        theirs.run();
        // On an open TLS 1.3 connection, this is the JDK's way to send a KeyUpdate.
        jdk.beginHandshake();
        theirs.write(text);
        ours.write("end");
        ours.engine.closeOutbound();
        theirs.run();
        assertEquals(text + "end", theirs.text());
        assertTrue(jdk.isInboundDone());

        theirs.write("after half-close");
        jdk.closeOutbound();
        theirs.run();
        assertEquals(text + "after half-close", ours.text());
        assertEquals(Next.CLOSED, ours.engine.next());
        assertEquals(Optional.empty(), ours.engine.failure());
    }

    @ParameterizedTest
    @EnumSource
    void resumesAfterHelloRetryRequest(Side side) throws Exception {
        List<Ticket> tickets = new ArrayList<>();
        // Neither client sends a share of P-384 at first.
        TlsSettings settings = settings(side)
                .withGroups(List.of(NamedGroup.MLKEM512, NamedGroup.SECP384R1))
                .withTicketsIssued(Duration.ofHours(1))
                .withTicketListener(tickets::add);
        SSLContext context = context(side);
        join(side, engine(side, settings), context).run();
        assertTrue(ours.session().wasRetried());
        assertFalse(ours.session().isResumed());

        TlsEngine again = side == Side.CLIENT
                ? TlsEngine.client(settings, TestPki.HOST, tickets.get(0))
                : TlsEngine.server(settings);
        JdkEnd theirs = join(side, again, context);
        theirs.run();
        theirs.write("again");
        assertEquals("again", ours.text());
        assertTrue(ours.session().wasRetried());
        assertTrue(ours.session().isResumed());
    }

    @ParameterizedTest
    @EnumSource
    void postQuantumSettingsNeverFallBackToAClassicalGroup(Side side) throws Exception {
        JdkEnd theirs =
                join(side, engine(side, settings(side).withGroups(List.of(NamedGroup.MLKEM1024))), context(side));
        assertThrows(SSLException.class, theirs::run);
        if (side == Side.SERVER) {
            Pair.assertSays("the client offers X25519", ours.assertFailed(Reason.NO_COMMON_GROUP));
        } else {
            theirs.run();
            Pair.assertSays("may lack the groups MLKEM1024", ours.assertFailed(Reason.PEER_ALERT));
        }
    }

    private TlsSettings settings(Side side) {
        return (side == Side.CLIENT ? pki.clientSettings() : pki.serverSettings())
                .withClientAuth(ClientAuth.REQUIRED)
                .withApplicationProtocols(List.of("h2"));
    }

    private static TlsEngine engine(Side side, TlsSettings settings) {
        return side == Side.CLIENT ? TlsEngine.client(settings, TestPki.HOST) : TlsEngine.server(settings);
    }

    private SSLContext context(Side side) throws Exception {
        return JdkEnd.context(side == Side.CLIENT ? pki.server : pki.client, pki.ca);
    }

    private JdkEnd join(Side side, TlsEngine engine, SSLContext context) throws SSLException {
        ours = new End(engine);
        jdk = context.createSSLEngine(TestPki.HOST, 443);
        jdk.setUseClientMode(side == Side.SERVER);
        SSLParameters parameters = jdk.getSSLParameters();
        parameters.setApplicationProtocols(new String[] {"http/1.1", "h2"});
        if (side == Side.SERVER) {
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
        } else {
            parameters.setNeedClientAuth(true);
        }
        jdk.setSSLParameters(parameters);
        return new JdkEnd(jdk, ours);
    }
}
