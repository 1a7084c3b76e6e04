package org.qsvpn.runtime;

import java.net.InetSocketAddress;

/** An open UDP port, or a set of TCP connections, with the threads that read it. */
interface Transport extends AutoCloseable {
    InetSocketAddress localAddress();

    /** Starts feeding what arrives to the machine. */
    void start(Machine machine);

    /** May be called again, from any thread but its own. */
    @Override
    void close();
}
