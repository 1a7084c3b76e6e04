package org.qsvpn.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** One thread's wait for a descriptor, which a stop signal cuts short. */
final class Readiness {
    static final short READABLE = 1;
    static final short WRITABLE = 4;
    static final int FOREVER = -1;

    private static final int POLLFD_BYTES = 8;

    private final MemorySegment pollfds = Arena.ofAuto().allocate(2 * POLLFD_BYTES, Long.BYTES);
    private final StopSignal stop;

    Readiness(int descriptor, short event, StopSignal stop) {
        this.stop = stop;
        pollfds.set(JAVA_INT, 0, descriptor);
        pollfds.set(JAVA_SHORT, 4, event);
        pollfds.set(JAVA_INT, POLLFD_BYTES, stop.descriptor());
        pollfds.set(JAVA_SHORT, POLLFD_BYTES + 4, READABLE);
    }

    /** Returns false if the time ran out or the stop signal is raised. */
    boolean await(int milliseconds) {
        return Libc.POLL.call(pollfds.address(), 2, milliseconds) != 0 && !stop.raised();
    }
}
