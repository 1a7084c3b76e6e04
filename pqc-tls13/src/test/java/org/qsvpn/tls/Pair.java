package org.qsvpn.tls;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/** A client and a server, joined in memory. */
final class Pair {
    final End client;
    final End server;
    final Relay toServer;
    final Relay toClient;
    private boolean relayed;

    Pair(TlsSettings clientSettings, TlsSettings serverSettings) {
        this(clientSettings, serverSettings, TestPki.HOST, null);
    }

    Pair(TlsSettings clientSettings, TlsSettings serverSettings, String host, Ticket ticket) {
        List<String> clientLog = new ArrayList<>();
        List<String> serverLog = new ArrayList<>();
        TlsSettings logged = clientSettings.withKeyLog(clientLog::add);
        client = new End(ticket == null ? TlsEngine.client(logged, host) : TlsEngine.client(logged, host, ticket));
        server = new End(TlsEngine.server(serverSettings.withKeyLog(serverLog::add)));
        toServer = new Relay("CLIENT", clientLog, serverLog, server);
        toClient = new Relay("SERVER", serverLog, clientLog, client);
    }

    static Pair usual() {
        return new Pair(TestPki.usual().clientSettings(), TestPki.usual().serverSettings());
    }

    /** Sends all records through the relays, where they can be seen and edited. */
    Pair relayed() {
        relayed = true;
        return this;
    }

    /** Carries records both ways until neither end has any. */
    Pair run() {
        boolean moved = true;
        while (moved) {
            moved = carry(client, relayed ? toServer::carry : server::receive);
            moved |= carry(server, relayed ? toClient::carry : client::receive);
        }
        return this;
    }

    private static boolean carry(End from, Consumer<byte[]> to) {
        List<byte[]> records = from.takeRecords();
        records.forEach(to);
        return !records.isEmpty();
    }

    /** Runs the handshake, and checks that data then passes both ways. */
    Pair connect() throws TlsException {
        run();
        assertEquals(client.session().toString(), server.session().toString());
        client.write("ping");
        server.write("pong");
        run();
        assertEquals("ping", server.text());
        assertEquals("pong", client.text());
        server.received.clear();
        client.received.clear();
        return this;
    }

    /** Runs, and checks that the server refuses, that the client learns of it by {@code alert}, and returns why. */
    TlsException assertServerRefuses(Reason reason, int alert) {
        return assertRefusal(server, client, reason, alert);
    }

    TlsException assertClientRefuses(Reason reason, int alert) {
        return assertRefusal(client, server, reason, alert);
    }

    private TlsException assertRefusal(End refuser, End other, Reason reason, int alert) {
        run();
        TlsException failure = refuser.assertFailed(reason);
        assertEquals(OptionalInt.of(alert), failure.alert());
        assertEquals(
                OptionalInt.of(alert), other.assertFailed(Reason.PEER_ALERT).alert());
        return failure;
    }

    static void assertSays(String expected, Throwable failure) {
        assertTrue(failure.getMessage().contains(expected), failure.getMessage());
    }
}
