package org.qsvpn.kat.jmh;

import java.nio.ByteBuffer;
import java.util.List;
import org.qsvpn.tls.CipherSuite;
import org.qsvpn.tls.Credential;
import org.qsvpn.tls.TlsEngine;
import org.qsvpn.tls.TlsException;
import org.qsvpn.tls.TlsSettings;
import org.qsvpn.x509.path.PathValidator;

/** Our engine through its own API. */
final class EngineStack implements TlsStack {
    private final ByteBuffer toServer = ByteBuffer.allocate(WIRE_SIZE);
    private final ByteBuffer toClient = ByteBuffer.allocate(WIRE_SIZE);
    private final ByteBuffer nothing = ByteBuffer.allocate(0);
    private final TlsSettings settings;

    EngineStack(ServerPki pki, CipherSuite suite) {
        settings = TlsSettings.defaults()
                .withCipherSuites(List.of(suite))
                .withCredentials(Credential.of(pki.server()))
                .withTrust(PathValidator.trusting(List.of(pki.ca())));
    }

    @Override
    public Link connect() throws TlsException {
        TlsEngine client = TlsEngine.client(settings, HOST);
        TlsEngine server = TlsEngine.server(settings);
        for (int roundTrip = 0; roundTrip < 2; roundTrip++) {
            run(client, toClient, toServer);
            run(server, toServer, toClient);
        }
        if (server.session().isEmpty()) {
            throw new IllegalStateException("the handshake did not finish");
        }
        return (plaintext, wire, received) -> {
            client.wrap(plaintext, wire);
            server.unwrap(wire.flip(), received);
        };
    }

    private void run(TlsEngine engine, ByteBuffer incoming, ByteBuffer outgoing) throws TlsException {
        incoming.flip();
        boolean progress = true;
        while (progress) {
            switch (engine.next()) {
                case WORK -> engine.work();
                case SEND -> engine.wrap(nothing, outgoing);
                case RECEIVE -> progress = engine.unwrap(incoming, nothing) == TlsEngine.Status.OK;
                case OPEN, WAIT, CLOSED -> progress = false;
            }
        }
        incoming.compact();
    }
}
