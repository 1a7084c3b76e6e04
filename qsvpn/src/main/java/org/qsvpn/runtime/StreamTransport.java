package org.qsvpn.runtime;

import java.io.Closeable;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.HashSet;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.qsvpn.config.SocketOptions;
import org.qsvpn.log.Log;

/** A server's TCP connections, or a client's one, all read by one thread. */
final class StreamTransport implements Transport {
    /** Hears of connections on the transport's thread. */
    interface Listener {
        void opened(StreamLink link);

        void closed(StreamLink link);
    }

    /** Beyond this many connections that are not clients yet, one makes way: idlers cannot lock anyone out. */
    static final int MAX_STRANGERS = 1024;

    private static final int READ_BYTES = 128 * 1024;

    private final Selector selector;
    private final @Nullable ServerSocketChannel listening;
    private final InetSocketAddress local;
    private final boolean ipv6Only;
    private final int sendBuffer;
    private final Listener listener;
    private final Set<StreamLink> links = new HashSet<>();
    private final Strangers<StreamLink> strangers = new Strangers<>();
    private final Queue<StreamLink> dropped = new ConcurrentLinkedQueue<>();
    private volatile boolean closed;
    private @Nullable Worker reader;

    private StreamTransport(
            @Nullable ServerSocketChannel listening,
            InetSocketAddress local,
            boolean ipv6Only,
            int sendBuffer,
            Listener listener)
            throws IOException {
        this.listening = listening;
        this.ipv6Only = ipv6Only;
        this.sendBuffer = sendBuffer;
        this.local = local;
        this.listener = listener;
        selector = Selector.open();
        if (listening != null) {
            listening.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
        }
    }

    static StreamTransport listen(InetSocketAddress local, boolean ipv6Only, SocketOptions options, Listener listener)
            throws IOException {
        ServerSocketChannel channel = ServerSocketChannel.open(family(local));
        try {
            if (options.receiveBuffer() > 0) {
                channel.setOption(StandardSocketOptions.SO_RCVBUF, options.receiveBuffer());
            }
            channel.setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(local, MAX_STRANGERS);
            return new StreamTransport(
                    channel, (InetSocketAddress) channel.getLocalAddress(), ipv6Only, options.sendBuffer(), listener);
        } catch (IOException failure) {
            channel.close();
            throw new IOException(
                    "cannot listen on TCP port " + local.getPort() + " of " + local.getHostString() + ": "
                            + failure.getMessage() + ". Check `local` and `port`, and that no other program has it",
                    failure);
        }
    }

    /** Takes over a connection that is already made, and returns its link. */
    static StreamLink over(SocketChannel channel, Listener listener) throws IOException {
        return new StreamTransport(null, (InetSocketAddress) channel.getLocalAddress(), false, 0, listener)
                .adopt(channel);
    }

    static StandardProtocolFamily family(InetSocketAddress address) {
        return address.getAddress() instanceof Inet6Address
                ? StandardProtocolFamily.INET6
                : StandardProtocolFamily.INET;
    }

    private StreamLink adopt(SocketChannel channel) throws IOException {
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
        SelectionKey key = channel.register(selector, SelectionKey.OP_READ);
        StreamLink link = new StreamLink(this, channel, key);
        key.attach(link);
        links.add(link);
        return link;
    }

    /** The connection from this address now belongs to a client. */
    void befriend(InetSocketAddress remote) {
        strangers.remove(remote);
    }

    /** Ends a connection soon; for any thread. */
    void drop(StreamLink link) {
        if (!closed) {
            dropped.add(link);
            selector.wakeup();
        }
    }

    @Override
    public InetSocketAddress localAddress() {
        return local;
    }

    @Override
    public synchronized void start(Machine machine) {
        if (!closed) {
            reader = new Reader(machine);
            reader.start();
        }
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        selector.wakeup();
        if (reader != null) {
            reader.awaitEnd();
        }
        for (StreamLink link : links) {
            link.close();
        }
        if (listening != null) {
            closeQuietly(listening);
        }
        closeQuietly(selector);
    }

    static void closeQuietly(Closeable resource) {
        try {
            resource.close();
        } catch (IOException ignored) {
            // Linux releases the descriptor whatever close reports.
        }
    }

    private final class Reader extends Worker {
        private final Machine machine;
        private final Log refusals;

        Reader(Machine machine) {
            super("tcp", machine.inbox(), machine.log());
            this.machine = machine;
            refusals = machine.log().limited();
        }

        @Override
        void work() throws IOException {
            Conveyor conveyor = machine.takeConveyor(0);
            try {
                serveUntilClosed(conveyor);
            } finally {
                conveyor.abandon();
            }
            machine.giveBack(0, conveyor);
        }

        private void serveUntilClosed(Conveyor conveyor) throws IOException {
            byte[] buffer = Conveyor.newBuffer(READ_BYTES);
            while (!closed) {
                selector.select();
                for (SelectionKey key : selector.selectedKeys()) {
                    if (key.attachment() instanceof StreamLink link) {
                        serve(key, link, buffer, conveyor);
                    } else if (listening != null) {
                        accept(listening);
                    }
                }
                selector.selectedKeys().clear();
                conveyor.flush();
                for (StreamLink link; (link = dropped.poll()) != null; ) {
                    end(link);
                }
            }
        }

        private void serve(SelectionKey key, StreamLink link, byte[] buffer, Conveyor conveyor) {
            if (!key.isValid()) {
                return;
            }
            boolean writable = key.isWritable();
            if ((key.isReadable() && !link.read(buffer, READ_BYTES, conveyor)) || (writable && !link.writeBacklog())) {
                end(link);
            }
        }

        private void accept(ServerSocketChannel port) {
            SocketChannel channel = null;
            try {
                channel = port.accept();
                if (channel == null) {
                    return;
                }
                if (ipv6Only && family((InetSocketAddress) channel.getRemoteAddress()) == StandardProtocolFamily.INET) {
                    channel.close(); // Java's IPv6 sockets always take IPv4 too
                    return;
                }
                if (sendBuffer > 0) {
                    channel.setOption(StandardSocketOptions.SO_SNDBUF, sendBuffer);
                }
                StreamLink link = adopt(channel);
                if (strangers.size() >= MAX_STRANGERS) {
                    evictStranger();
                }
                strangers.add(link.remote(), link);
                listener.opened(link);
            } catch (IOException failure) {
                refusals.warn("cannot take a TCP connection: " + failure.getMessage());
                if (channel != null) {
                    closeQuietly(channel);
                } else if (!evictStranger()) {
                    LockSupport.parkNanos(1_000_000); // out of descriptors, and the port stays ready
                }
            }
        }

        private boolean evictStranger() {
            Optional<StreamLink> evicted = strangers.evict();
            evicted.ifPresent(this::end);
            return evicted.isPresent();
        }

        private void end(StreamLink link) {
            if (links.remove(link)) {
                link.close();
                strangers.remove(link.remote());
                listener.closed(link);
            }
        }
    }
}
