package org.qsvpn.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.stream.Collectors;
import org.qsvpn.tls.protocol.Next;
import org.qsvpn.tls.protocol.Status;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/** An engine with the buffers around it. A failure is not thrown: the engine keeps it. */
public final class End {
    public static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    public final TlsEngine engine;
    /** The content of each application record received. */
    public final List<byte[]> received = new ArrayList<>();

    private final Queue<byte[]> outgoing = new ArrayDeque<>();
    private final ByteBuffer scratch = ByteBuffer.allocate(TlsEngine.MAX_RECORD_SIZE);
    private ByteBuffer incoming = ByteBuffer.allocate(0);

    public End(TlsEngine engine) {
        this.engine = engine;
    }

    /** Takes bytes from the peer, and runs the engine until it needs more. */
    public void receive(byte[] bytes) {
        incoming = ByteBuffer.allocate(incoming.remaining() + bytes.length)
                .put(incoming)
                .put(bytes)
                .flip();
        run();
    }

    public void run() {
        boolean progress = true;
        while (progress) {
            try {
                progress = step();
            } catch (TlsException e) {
                assertSame(e, engine.failure().orElseThrow());
            }
        }
    }

    private boolean step() throws TlsException {
        switch (engine.next()) {
            case WORK -> engine.work();
            case SEND -> wrap(NOTHING);
            case RECEIVE, OPEN -> {
                Status status = engine.unwrap(incoming, scratch.clear());
                if (scratch.position() > 0) {
                    received.add(Arrays.copyOf(scratch.array(), scratch.position()));
                }
                return status == Status.OK;
            }
            case WAIT, CLOSED -> {
                return false;
            }
        }
        return true;
    }

    private Status wrap(ByteBuffer plaintext) throws TlsException {
        Status status = engine.wrap(plaintext, scratch.clear());
        if (scratch.position() > 0) {
            outgoing.add(Arrays.copyOf(scratch.array(), scratch.position()));
        }
        return status;
    }

    public void write(byte[] data) throws TlsException {
        ByteBuffer plaintext = ByteBuffer.wrap(data);
        while (plaintext.hasRemaining()) {
            assertEquals(Status.OK, wrap(plaintext));
        }
    }

    public void write(String text) throws TlsException {
        write(text.getBytes(ISO_8859_1));
    }

    /** Runs the engine, and removes the records that it has written. */
    public List<byte[]> takeRecords() {
        run();
        List<byte[]> records = List.copyOf(outgoing);
        outgoing.clear();
        return records;
    }

    public String text() {
        return received.stream().map(bytes -> new String(bytes, ISO_8859_1)).collect(Collectors.joining());
    }

    public TlsSession session() {
        return engine.session()
                .orElseThrow(
                        () -> new AssertionError("no session", engine.failure().orElse(null)));
    }

    /** Checks that the engine has failed for {@code reason} and stays failed, and returns the failure. */
    public TlsException assertFailed(Reason reason) {
        TlsException failure = engine.failure().orElseThrow(() -> new AssertionError("the engine has not failed"));
        if (failure.reason() != reason) {
            throw new AssertionError("expected " + reason + ", not " + failure.reason(), failure);
        }
        run();
        assertEquals(Next.CLOSED, engine.next());
        assertSame(failure, assertThrows(TlsException.class, engine::work));
        assertSame(
                failure,
                assertThrows(TlsException.class, () -> engine.unwrap(ByteBuffer.allocate(8), scratch.clear())));
        assertSame(
                failure, assertThrows(TlsException.class, () -> engine.wrap(ByteBuffer.allocate(1), scratch.clear())));
        assertThrows(IllegalStateException.class, () -> engine.export("label", new byte[0], 8));
        return failure;
    }
}
