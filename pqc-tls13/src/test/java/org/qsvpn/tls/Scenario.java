package org.qsvpn.tls;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.qsvpn.testing.SeededRandom;
import org.qsvpn.tls.protocol.CipherSuite;
import org.qsvpn.tls.protocol.ClientAuth;
import org.qsvpn.tls.protocol.NamedGroup;
import org.qsvpn.tls.protocol.Next;
import org.qsvpn.tls.protocol.TlsException;

/** The shapes of a handshake, which between them pass through every state. They are small, since tests run many. */
enum Scenario {
    SERVER_ONLY,
    MUTUAL,
    ANONYMOUS_CLIENT,
    RETRIED,
    RESUMED,
    COMPRESSED;

    private static final TestPki PKI = TestPki.of("ML-DSA-44");

    /** An edited hello must not lead the server to ChaCha20, which the relay cannot open. */
    private static final List<CipherSuite> SUITES =
            List.of(CipherSuite.TLS_AES_256_GCM_SHA384, CipherSuite.TLS_AES_128_GCM_SHA256);

    private static final TlsSettings CLIENT = PKI.clientSettings()
            .withGroups(List.of(NamedGroup.MLKEM512, NamedGroup.X25519MLKEM768))
            .withApplicationProtocols(List.of("h2"))
            .withTicketListener(Ticket::close);
    private static final TlsSettings SERVER = PKI.serverSettings()
            .withCipherSuites(SUITES)
            .withGroups(CLIENT.groups())
            .withApplicationProtocols(List.of("h2"))
            .withAuthorities(List.of(PKI.ca.subject()))
            .withTicketsIssued(Duration.ofHours(1));
    /** The same certificate twice compresses well. */
    private static final Credential REPETITIVE = Credential.of(
            List.of(PKI.server.certificate(), PKI.server.certificate()),
            (scheme, message) ->
                    CompletableFuture.completedFuture(PKI.server.key().sign(scheme.signingScheme(), message)));

    /** Returns a relayed pair that has not started. */
    Pair pair() {
        TlsSettings client = CLIENT.withRandom(new SeededRandom(1));
        TlsSettings server = SERVER.withRandom(new SeededRandom(2));
        Pair pair = switch (this) {
            case SERVER_ONLY -> new Pair(client, server);
            case MUTUAL -> new Pair(client, server.withClientAuth(ClientAuth.REQUIRED));
            case ANONYMOUS_CLIENT -> new Pair(client.withCredentials(), server.withClientAuth(ClientAuth.OPTIONAL));
            case RETRIED -> new Pair(client, server.withGroups(List.of(NamedGroup.X25519MLKEM768)));
            case RESUMED -> {
                List<Ticket> tickets = new ArrayList<>();
                new Pair(CLIENT.withTicketListener(tickets::add), SERVER).run();
                yield new Pair(client, server, TestPki.HOST, tickets.get(0));
            }
            case COMPRESSED -> new Pair(client, server.withCredentials(REPETITIVE));
        };
        return pair.relayed();
    }

    /** Runs the handshake, and then has each end that still can update its keys and send data. */
    static void play(Pair pair) {
        for (End end : List.of(pair.client, pair.server)) {
            pair.run();
            if (end.engine.next() == Next.OPEN && !end.engine.isOutboundClosed()) {
                end.engine.updateKeys();
                try {
                    end.write("data");
                } catch (TlsException e) {
                    throw new AssertionError("an open engine cannot write", e);
                }
            }
        }
        pair.run();
    }
}
