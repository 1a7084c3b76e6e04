package org.qsvpn.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;

/** Wakes the threads that wait on a device or socket, so that they can end before its descriptors are closed. */
final class StopSignal implements AutoCloseable {
    private final int descriptor;
    private volatile boolean raised;

    StopSignal() throws IOException {
        descriptor = SystemCallException.check(Libc.EVENTFD.call(0, Libc.CLOSE_ON_EXEC, 0), "make an event descriptor");
    }

    int descriptor() {
        return descriptor;
    }

    boolean raised() {
        return raised;
    }

    synchronized void raise() {
        if (raised) {
            return;
        }
        raised = true;
        try (Arena arena = Arena.ofConfined()) {
            Libc.WRITE.call(descriptor, arena.allocateFrom(JAVA_LONG, 1).address(), Long.BYTES);
        }
    }

    @Override
    public void close() {
        raise();
        Libc.CLOSE.call(descriptor);
    }
}
