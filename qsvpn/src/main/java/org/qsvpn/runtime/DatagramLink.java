package org.qsvpn.runtime;

import java.net.InetSocketAddress;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.qsvpn.linux.UdpEndpoint;
import org.qsvpn.peer.Link;

/** A peer's place as seen from one UDP socket. */
final class DatagramLink implements Link {
    private final DatagramTransport transport;
    private final UdpEndpoint endpoint;
    private final InetSocketAddress remote;
    private final ReentrantLock order = Turns.newOrder();

    DatagramLink(DatagramTransport transport, UdpEndpoint endpoint) {
        this.transport = transport;
        this.endpoint = endpoint;
        remote = endpoint.address();
    }

    ReentrantLock order() {
        return order;
    }

    DatagramTransport transport() {
        return transport;
    }

    UdpEndpoint endpoint() {
        return endpoint;
    }

    @Override
    public InetSocketAddress remote() {
        return remote;
    }

    @Override
    public boolean isStream() {
        return false;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DatagramLink that && transport == that.transport && endpoint.equals(that.endpoint);
    }

    @Override
    public int hashCode() {
        return endpoint.hashCode();
    }
}
