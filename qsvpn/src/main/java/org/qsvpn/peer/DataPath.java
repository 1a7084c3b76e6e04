package org.qsvpn.peer;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.qsvpn.data.Aead;
import org.qsvpn.data.DataKey;
import org.qsvpn.data.Framer;
import org.qsvpn.data.Ip;
import org.qsvpn.data.MssClamp;
import org.qsvpn.data.Signal;
import org.qsvpn.data.TooBig;
import org.qsvpn.wire.Bytes;
import org.qsvpn.wire.ControlPacket;
import org.qsvpn.wire.Drop;
import org.qsvpn.wire.Opcode;

/**
 * One thread's way through the data plane. It allocates nothing of its own for a data packet, and
 * never waits for a handshake.
 *
 * <p>An input array must have {@link #HEAD_ROOM} bytes before the packet and {@link #TAIL_ROOM}
 * after it. They are borrowed and put back, so other packets may lie there.
 */
public abstract class DataPath {
    /** The bytes that must exist before a packet. */
    public static final int HEAD_ROOM = 16;

    /** The bytes that must exist after a packet. */
    public static final int TAIL_ROOM = Aead.TAG;

    /** The largest packet or frame inside the tunnel. */
    public static final int MAX_PACKET = 16384;

    /** The most that sealing adds. */
    public static final int MAX_OVERHEAD = 26;

    /** A short request gets no larger load than this. */
    private static final int MAX_UNEARNED_LOAD = 1600;

    protected final PacketSink sink;
    protected final Drops drops;
    protected final boolean ethernet;

    private final Aead aead = new Aead();
    private final Framer framer = new Framer();
    private final byte[] sealed = new byte[HEAD_ROOM + MAX_PACKET + MAX_OVERHEAD + TAIL_ROOM];
    private final byte[] opened = new byte[sealed.length];

    protected DataPath(PacketSink sink, Drops drops, boolean ethernet) {
        this.sink = sink;
        this.drops = drops;
        this.ethernet = ethernet;
    }

    /** Takes an IP packet from a TUN device or a frame from a TAP device, and may change its bytes. */
    public final void fromDevice(byte[] b, int offset, int length, long now) {
        if (isWellFormed(b, offset, length)) {
            route(b, offset, length, now);
        }
    }

    /** Takes any packet from the network. */
    public final void fromPeer(Source from, byte[] b, int offset, int length, long now) {
        Opcode opcode = length <= ControlPacket.HEAD ? null : Opcode.of(b[offset]);
        if (opcode == null) {
            count(Drop.MALFORMED);
        } else if (length > (opcode.isData() ? MAX_PACKET + MAX_OVERHEAD : ControlPacket.MAX_SIZE)) {
            count(Drop.TOO_LARGE);
        } else if (!opcode.isData()) {
            screen(from, Arrays.copyOfRange(b, offset, offset + length), now);
        } else if (length < Aead.overheadOf(b[offset])) {
            count(Drop.MALFORMED);
        } else {
            open(from, b, offset, length, now);
        }
    }

    /** Counts a packet as dropped. */
    public final void count(Drop reason) {
        drops.count(reason);
    }

    /** Sends a well-formed packet from the device to whoever it is for. */
    protected abstract void route(byte[] b, int offset, int length, long now);

    /** Finds the lane of a data packet, which is not yet authenticated. */
    protected abstract @Nullable Lane laneOf(Source from, int peerId);

    /** Deals with a fresh, authenticated packet that came over another link, and tells whether to deliver it. */
    protected abstract boolean arrivedElsewhere(Lane lane, Source from, boolean newest);

    /** Passes on a well-formed packet from a peer. */
    protected abstract void deliver(Lane lane, byte[] b, int offset, int length, long now);

    protected abstract void screen(Source from, byte[] packet, long now);

    private void open(Source from, byte[] b, int offset, int length, long now) {
        Lane lane = laneOf(from, Aead.peerIdOf(b, offset));
        DataKey key = lane == null ? null : lane.keys.get(Opcode.keyId(b[offset]));
        if (lane == null || key == null) {
            count(lane == null ? Drop.UNKNOWN_PEER : Drop.NO_KEY);
            return;
        }
        int size = aead.open(key, b, offset, length, opened, HEAD_ROOM);
        if (size < 0) {
            count(Drop.BAD_TAG);
            return;
        }
        long id = Aead.packetIdOf(b, offset);
        if (!key.window().accept(id)) {
            count(Drop.REPLAYED);
            return;
        }
        if (!from.is(lane.link())
                && !arrivedElsewhere(lane, from, id == key.window().highest())) {
            return;
        }
        Drop badFraming = framer.unframe(lane.framing, opened, HEAD_ROOM, size);
        int start = framer.offset();
        int plain = framer.length();
        Signal signal = badFraming == null ? Signal.of(opened, start, plain) : null;
        boolean traffic = badFraming == null && signal == null;
        if (lane.in.count(length, traffic ? plain : 0, now) || !key.isUsedByPeer()) {
            key.markUsedByPeer();
            lane.notice();
        }
        if (badFraming != null) {
            count(badFraming);
        } else if (signal != null) {
            obey(lane, signal, start, length, now);
        } else if (isWellFormed(opened, start, plain)) {
            clamp(lane, opened, start, plain);
            deliver(lane, opened, start, plain, now);
        }
    }

    private void obey(Lane lane, Signal signal, int start, int wireLength, long now) {
        switch (signal) {
            case PING, IGNORED -> {}
            case LOAD_REQUEST -> {
                int allowed = Math.max(wireLength, MAX_UNEARNED_LOAD);
                signal(lane, Signal.LOAD, Math.min(Signal.requestedSize(opened, start), allowed), now);
            }
            case LOAD -> {
                lane.load.accumulateAndGet(wireLength, Math::max);
                lane.notice();
            }
            case EXIT -> {
                lane.exited = true;
                lane.notice();
            }
        }
    }

    /** Sends a signal, padded to make a packet of {@code size} bytes if that is more than it needs. */
    public final void signal(Lane lane, Signal signal, int size, long now) {
        int padded = Math.clamp(size - Aead.overhead(lane.peerId) - lane.framing.overhead(), 0, MAX_PACKET);
        Arrays.fill(opened, HEAD_ROOM, HEAD_ROOM + padded, (byte) 0);
        seal(lane, opened, HEAD_ROOM, Math.max(padded, signal.write(opened, HEAD_ROOM, size)), 0, now);
    }

    /** Sends a packet from the device to one peer, or tells its sender that the path is too narrow for it. */
    protected final void sendFromDevice(Lane lane, byte[] b, int offset, int length, long now) {
        if (lane.narrow && !ethernet && length > lane.largest) {
            int answer = TooBig.answer(b, offset, length, lane.largest, opened, HEAD_ROOM);
            if (answer > 0) {
                count(Drop.PATH_TOO_NARROW);
                sink.toDevice(opened, HEAD_ROOM, answer);
                return;
            }
        }
        send(lane, b, offset, length, now);
    }

    protected final void send(Lane lane, byte[] b, int offset, int length, long now) {
        clamp(lane, b, offset, length);
        sink.beforeSealing(lane.link());
        seal(lane, b, offset, length, length, now);
    }

    private void seal(Lane lane, byte[] b, int offset, int length, int traffic, long now) {
        DataKey key = lane.sendKey;
        if (key == null) {
            count(Drop.NO_KEY);
            return;
        }
        int before = Bytes.i32(b, offset - 3);
        byte after = b[offset + length];
        framer.frame(lane.framing, b, offset, length);
        int size = aead.seal(key, lane.peerId, b, framer.offset(), framer.length(), sealed, HEAD_ROOM);
        Bytes.put32(b, offset - 3, before);
        b[offset + length] = after;
        if (size < 0) {
            count(Drop.KEY_EXHAUSTED);
            return;
        }
        if (lane.out.count(size, traffic, now) || lane.watchingSends) {
            lane.notice();
        }
        sink.toPeer(lane.link(), sealed, HEAD_ROOM, size);
    }

    private void clamp(Lane lane, byte[] b, int offset, int length) {
        int largest = lane.largest;
        int header = ethernet ? Ip.ethernetHeader(b, offset, length) : 0;
        if (largest > 0 && header >= 0) {
            MssClamp.apply(b, offset + header, length - header, largest - header);
        }
    }

    private boolean isWellFormed(byte[] b, int offset, int length) {
        if (length > MAX_PACKET) {
            count(Drop.TOO_LARGE);
            return false;
        }
        if (ethernet ? length < Ip.ETHERNET : Ip.version(b, offset, length) == 0) {
            count(Drop.BAD_INNER_PACKET);
            return false;
        }
        return true;
    }
}
