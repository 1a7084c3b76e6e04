package org.qsvpn.peer.client;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.qsvpn.data.Ip;
import org.qsvpn.net.Endpoint;
import org.qsvpn.peer.DataPath;
import org.qsvpn.peer.Drops;
import org.qsvpn.peer.Lane;
import org.qsvpn.peer.PacketSink;
import org.qsvpn.peer.Source;
import org.qsvpn.wire.Drop;

/** A client's data path, on which everything goes to and comes from one server. */
final class ClientPath extends DataPath {
    /** The session that serves. {@code floating} lets the server change its address. */
    record Server(Lane lane, boolean floating) {}

    private final AtomicReference<@Nullable Server> server;

    ClientPath(PacketSink sink, Drops drops, boolean ethernet, AtomicReference<@Nullable Server> server) {
        super(sink, drops, ethernet);
        this.server = server;
    }

    @Override
    protected void route(byte[] b, int offset, int length, long now) {
        Server current = server.get();
        if (current == null) {
            count(Drop.NO_KEY);
            return;
        }
        Endpoint outer = current.lane().endpoint();
        int header = ethernet ? Ip.ethernetHeader(b, offset, length) : 0;
        if (header >= 0 && Ip.isFor(outer.address(), outer.port(), b, offset + header, length - header)) {
            count(Drop.ROUTING_LOOP);
        } else {
            sendFromDevice(current.lane(), b, offset, length, now);
        }
    }

    @Override
    protected @Nullable Lane laneOf(Source from, int peerId) {
        Server current = server.get();
        return current != null && (current.floating() || from.is(current.lane().link())) ? current.lane() : null;
    }

    @Override
    protected boolean arrivedElsewhere(Lane lane, Source from, boolean newest) {
        if (newest) {
            lane.moveTo(from.link());
        }
        return true;
    }

    @Override
    protected void deliver(Lane lane, byte[] b, int offset, int length, long now) {
        sink.toDevice(b, offset, length);
    }

    @Override
    protected void screen(Source from, byte[] packet, long now) {
        sink.toControl(from.link(), packet);
    }
}
