package org.qsvpn.tls;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.qsvpn.tls.internal.message.ExtensionType;
import org.qsvpn.tls.internal.message.HandshakeType;
import org.qsvpn.tls.protocol.CipherSuite;
import org.qsvpn.tls.protocol.ClientAuth;
import org.qsvpn.tls.protocol.NamedGroup;
import org.qsvpn.tls.protocol.QuantumSafety;
import org.qsvpn.tls.protocol.SignatureScheme;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;
import org.qsvpn.x509.Certificate;
import org.qsvpn.x509.issue.CertificateBuilder;
import org.qsvpn.x509.issue.CrlBuilder;
import org.qsvpn.x509.keys.PrivateKeyInfo;
import org.qsvpn.x509.path.PathValidator;

class ResumptionTest {
    private static final Duration LIFETIME = Duration.ofHours(2);

    private final TestPki pki = TestPki.usual();
    private final Deque<Ticket> tickets = new ArrayDeque<>();
    private final TlsSettings client = pki.clientSettings().withTicketListener(tickets::add);
    private final TlsSettings server = pki.serverSettings().withTicketsIssued(LIFETIME);
    private final TlsSettings asking = server.withClientAuth(ClientAuth.REQUIRED);

    private Ticket ticketFrom(TlsSettings issuer) throws TlsException {
        new Pair(client, issuer).connect();
        return tickets.removeLast();
    }

    private static boolean resumes(TlsSettings client, TlsSettings server, Ticket ticket) throws TlsException {
        Pair pair = new Pair(client, server, TestPki.HOST, ticket).connect();
        assertEquals(pair.client.session().isResumed(), pair.server.session().isResumed());
        return pair.server.session().isResumed();
    }

    private static TlsSettings later(TlsSettings settings, int minutes) {
        return settings.withClock(Clock.offset(Clock.systemUTC(), Duration.ofMinutes(minutes)));
    }

    @Test
    void keepsBothIdentitiesAndExchangesFreshKeys() throws TlsException {
        Pair pair = new Pair(client, asking, TestPki.HOST, ticketFrom(asking))
                .relayed()
                .connect();
        assertTrue(pair.server.session().isResumed());
        assertTrue(pair.toClient.seen.stream().noneMatch(item -> item.is(HandshakeType.CERTIFICATE)));
        assertTrue(Hellos.parseServer(pair.toClient.first(HandshakeType.SERVER_HELLO))
                .extensions()
                .has(ExtensionType.KEY_SHARE));
        assertEquals(pki.client.chain(), pair.server.session().peerCertificates());
        assertEquals(pki.server.chain(), pair.client.session().peerCertificates());
        assertEquals(QuantumSafety.FULL, pair.server.session().quantumSafety());
    }

    @Test
    void remembersThatTheFirstHandshakeWasSignedClassically() throws TlsException {
        TlsSettings classical = server.withCredentials(Credential.of(pki.serverFor(TestPki.HOST, "Ed25519")));
        TlsSession resumed = new Pair(client, server, TestPki.HOST, ticketFrom(classical))
                .connect()
                .server
                .session();
        assertEquals(Optional.of(SignatureScheme.ED25519), resumed.localScheme());
        assertEquals(QuantumSafety.KEY_EXCHANGE_ONLY, resumed.quantumSafety());
    }

    @Test
    void remembersAClassicalKeyExchangeThroughEveryResumption() throws TlsException {
        Ticket ticket = classicalTicket();
        for (int generation = 0; generation < 2; generation++) {
            Pair pair = new Pair(client.withClassicalFallback(), server.withClassicalFallback(), TestPki.HOST, ticket)
                    .connect();
            for (End end : List.of(pair.client, pair.server)) {
                assertTrue(end.session().isResumed());
                assertEquals(NamedGroup.X25519MLKEM768, end.session().group());
                assertEquals(QuantumSafety.KEY_EXCHANGE_ONLY, end.session().quantumSafety());
            }
            ticket = tickets.removeLast();
        }
    }

    @Test
    void postQuantumSettingsPassOverATicketFromAClassicalKeyExchange() throws TlsException {
        assertFalse(resumes(client.withClassicalFallback(), server, classicalTicket()));
        assertFalse(resumes(client, server.withClassicalFallback(), classicalTicket()));
    }

    private Ticket classicalTicket() throws TlsException {
        new Pair(client.withGroups(List.of(NamedGroup.X25519)), server.withClassicalFallback()).connect();
        return tickets.removeLast();
    }

    @Test
    void ticketEndsWithTheCertificateSoThatARenewedOneIsSeen() throws TlsException {
        PrivateKeyInfo key = pki.server.key();
        Certificate expiring = CertificateBuilder.server(
                        pki.server.certificate().subject(), key.publicKey(), TestPki.HOST)
                .validity(Instant.now().minusSeconds(60), Instant.now().plus(Duration.ofMinutes(30)))
                .sign(pki.ca, pki.caKey);
        Ticket ticket = ticketFrom(server.withCredentials(Credential.of(TestPki.identity(key, expiring))));
        assertEquals(expiring.notAfter(), ticket.expiry());
        assertFalse(resumes(later(client, 60), later(server, 60), ticket));
    }

    @Test
    void survivesHelloRetryRequest() throws TlsException {
        assertTrue(resumes(client, server.withGroups(List.of(NamedGroup.MLKEM1024)), ticketFrom(server)));
    }

    @Test
    void ticketServesOnceAndNotAfterClosing() throws TlsException {
        Ticket ticket = ticketFrom(server);
        assertTrue(resumes(client, server, ticket));
        assertFalse(resumes(client, server, ticket));
        Ticket closed = ticketFrom(server);
        closed.close();
        assertFalse(resumes(client, server, closed));
    }

    @Test
    void resumingDoesNotExtendTheLifetime() throws TlsException {
        assertTrue(resumes(later(client, 100), later(server, 100), ticketFrom(server)));
        assertFalse(resumes(later(client, 100), later(server, 121), tickets.removeLast()));
    }

    @Test
    void clientDropsAnExpiredTicket() throws TlsException {
        assertFalse(resumes(later(client, 121), server, ticketFrom(server)));
    }

    @Test
    void ticketOutlivesTheRotationOfItsKey() throws TlsException {
        ticketFrom(server);
        Ticket late = ticketFrom(later(server, 110));
        ticketFrom(later(server, 125));
        assertTrue(resumes(client, later(server, 130), late));
    }

    @Test
    void fallsBackWhenTheTicketDoesNotFit() throws TlsException {
        assertFalse(resumes(client, pki.serverSettings(), ticketFrom(server)));
        assertFalse(resumes(client, server.withTicketsIssued(LIFETIME), ticketFrom(server)));
        assertFalse(resumes(client, asking, ticketFrom(server)));
        assertFalse(resumes(client, server, ticketFrom(asking)));
        TlsSettings otherHash = server.withCipherSuites(List.of(CipherSuite.TLS_AES_128_GCM_SHA256));
        assertFalse(resumes(client, otherHash, ticketFrom(server)));
        assertFalse(resumes(client, otherHash.withGroups(List.of(NamedGroup.MLKEM1024)), ticketFrom(server)));
        assertFalse(new Pair(client, server, "127.0.0.1", ticketFrom(server))
                .connect()
                .client
                .session()
                .isResumed());
    }

    @Test
    void serverHonoursATicketOnlyUnderItsName() throws TlsException {
        Pair pair = new Pair(client, server, TestPki.HOST, ticketFrom(server)).relayed();
        pair.toServer.edit(
                HandshakeType.CLIENT_HELLO, Hellos.client(Hellos.put(ExtensionType.SERVER_NAME, "0004 00 0001 61")));
        pair.run();
        assertFalse(Hellos.parseServer(pair.toClient.first(HandshakeType.SERVER_HELLO))
                .extensions()
                .has(ExtensionType.PRE_SHARED_KEY));
    }

    @Test
    void revocationAlsoStopsAPeerWithATicket() throws TlsException {
        Instant now = Instant.now().minusSeconds(5);
        PathValidator revoking = pki.validator()
                .withCrls(List.of(CrlBuilder.create()
                        .revoke(pki.client.certificate(), now)
                        .revoke(pki.server.certificate(), now)
                        .sign(pki.ca, pki.caKey)));
        new Pair(client, asking.withTrust(revoking), TestPki.HOST, ticketFrom(asking))
                .assertServerRefuses(Reason.CERTIFICATE_REVOKED, 44);
        new Pair(client.withTrust(revoking), server, TestPki.HOST, ticketFrom(server))
                .assertClientRefuses(Reason.CERTIFICATE_REVOKED, 44);
    }

    @Test
    void noTicketUnlessBothSidesWantOne() throws TlsException {
        for (Pair pair : List.of(new Pair(pki.clientSettings(), server), new Pair(client, pki.serverSettings()))) {
            assertTrue(pair.relayed().connect().toClient.seen.stream()
                    .noneMatch(item -> item.is(HandshakeType.NEW_SESSION_TICKET)));
        }
    }

    @Test
    void aClientThatDoesNotResumeIgnoresEvenAMalformedTicket() {
        Pair pair = Pair.usual().relayed();
        pair.toClient.edit(
                HandshakeType.KEY_UPDATE, item -> List.of(item.withContent(Hellos.hex("04 000001 00")), item));
        Scenario.play(pair);
        assertEquals("data", pair.client.text());
    }
}
