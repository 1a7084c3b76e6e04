package org.qsvpn.tls;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.Socket;
import java.util.Arrays;
import java.util.function.Predicate;

/** An engine on a blocking socket. */
final class SocketEnd implements AutoCloseable {
    static final int PATIENCE_MILLIS = 60_000;

    final End end;
    private final Socket socket;

    SocketEnd(TlsEngine engine, Socket socket) throws IOException {
        this.end = new End(engine);
        this.socket = socket;
        socket.setSoTimeout(PATIENCE_MILLIS);
        socket.setTcpNoDelay(true);
    }

    /** Moves bytes until {@code done} holds, or the engine can read no more. */
    void runUntil(Predicate<End> done) throws IOException {
        byte[] buffer = new byte[8192];
        flush();
        while (!done.test(end) && !end.engine.isInboundClosed()) {
            int length = socket.getInputStream().read(buffer);
            assertTrue(length > 0, "the peer hung up without an alert");
            end.receive(Arrays.copyOf(buffer, length));
            flush();
        }
    }

    TlsSession handshake() throws IOException {
        runUntil(now -> now.engine.session().isPresent());
        return end.session();
    }

    void flush() throws IOException {
        for (byte[] record : end.takeRecords()) {
            socket.getOutputStream().write(record);
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
