package org.qsvpn.runtime;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.qsvpn.config.LinkOptions;
import org.qsvpn.config.SocketOptions;
import org.qsvpn.linux.UdpReceiver;
import org.qsvpn.linux.UdpSender;
import org.qsvpn.linux.UdpSocket;
import org.qsvpn.peer.Link;

/** A UDP port, with a thread for each of its queues. */
final class DatagramTransport implements Transport {
    /** A few milliseconds at full speed, which is how long a thread may wait for a core. Only what is used costs memory. */
    private static final int DEFAULT_BUFFER_BYTES = 4 << 20;

    private final UdpSocket socket;
    private final List<Worker> readers = new ArrayList<>();
    private boolean closed;

    DatagramTransport(InetSocketAddress local, LinkOptions link, SocketOptions options, int queues) throws IOException {
        socket = UdpSocket.open(new UdpSocket.Request(
                local,
                link.ipv6Only(),
                queues,
                Tuning.offloads(),
                options.multihome(),
                options.sendBuffer() == 0 ? DEFAULT_BUFFER_BYTES : options.sendBuffer(),
                options.receiveBuffer() == 0 ? DEFAULT_BUFFER_BYTES : options.receiveBuffer(),
                options.mark()));
    }

    @Override
    public InetSocketAddress localAddress() {
        return socket.localAddress();
    }

    Link linkTo(InetSocketAddress remote) {
        return new DatagramLink(this, socket.endpoint(remote));
    }

    UdpSender sender(int queue, UdpSender.Buffers buffers) {
        return socket.sender(queue % socket.queues(), buffers);
    }

    UdpReceiver receiver(int queue) {
        return socket.receiver(queue);
    }

    @Override
    public synchronized void start(Machine machine) {
        machine.log().detail("UDP offloads are " + (socket.offloads() ? "on" : "off"));
        for (int queue = 0; !closed && queue < socket.queues(); queue++) {
            readers.add(new DatagramReader(this, machine, queue));
            readers.getLast().start();
        }
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            socket.stop();
            for (Worker reader : readers) {
                reader.awaitEnd();
            }
            socket.close();
        }
    }
}
