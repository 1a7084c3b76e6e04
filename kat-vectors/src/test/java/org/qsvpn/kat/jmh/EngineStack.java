package org.qsvpn.kat.jmh;

import java.nio.ByteBuffer;
import org.qsvpn.tls.TlsEngine;
import org.qsvpn.tls.TlsSettings;
import org.qsvpn.tls.protocol.Status;
import org.qsvpn.tls.protocol.TlsException;

/** Our engine through its own API. */
final class EngineStack implements TlsStack {
    private final ByteBuffer toServer = ByteBuffer.allocate(WIRE_SIZE);
    private final ByteBuffer toClient = ByteBuffer.allocate(WIRE_SIZE);
    private final ByteBuffer nothing = ByteBuffer.allocate(0);
    private final TlsSettings settings;

    EngineStack(TlsSettings settings) {
        this.settings = settings;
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
                case RECEIVE -> progress = engine.unwrap(incoming, nothing) == Status.OK;
                case OPEN, WAIT, CLOSED -> progress = false;
            }
        }
        incoming.compact();
    }
}
