package org.qsvpn.runtime;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.qsvpn.linux.UdpSender;
import org.qsvpn.peer.Link;

/** One thread's packets on their way to peers, gathered so that many leave with one system call. */
final class Outbox {
    private static final int STREAM_BATCH_BYTES = 64 * 1024;

    private final int queue;
    private final boolean control;

    private @Nullable DatagramTransport transport;
    private @Nullable UdpSender datagrams;
    private UdpSender.@Nullable Buffers buffers;
    private @Nullable StreamLink stream;
    private @Nullable ByteBuffer frames;

    private Outbox(int queue, boolean control) {
        this.queue = queue;
        this.control = control;
    }

    static Outbox forData(int queue) {
        return new Outbox(queue, false);
    }

    /** A congested TCP connection drops data before it drops these. */
    static Outbox forControl() {
        return new Outbox(0, true);
    }

    void add(Link to, byte[] packet, int offset, int length) {
        if (to instanceof DatagramLink link) {
            senderFor(link.transport()).add(link.endpoint(), packet, offset, length);
        } else {
            framesFor((StreamLink) to, length).putShort((short) length).put(packet, offset, length);
        }
    }

    private UdpSender senderFor(DatagramTransport wanted) {
        if (datagrams == null || wanted != transport) {
            flush();
            transport = wanted;
            buffers = buffers == null ? new UdpSender.Buffers() : buffers;
            datagrams = wanted.sender(queue, buffers);
        }
        return datagrams;
    }

    private ByteBuffer framesFor(StreamLink link, int length) {
        if (frames == null) {
            frames = ByteBuffer.allocateDirect(STREAM_BATCH_BYTES);
        }
        ByteBuffer batch = frames;
        if (link != stream || batch.remaining() < Short.BYTES + length) {
            flush();
            stream = link;
        }
        return batch;
    }

    void flush() {
        if (datagrams != null) {
            datagrams.flush();
        }
        if (stream != null && frames != null) {
            stream.write(frames.flip(), control);
            frames.clear();
            stream = null;
        }
    }
}
