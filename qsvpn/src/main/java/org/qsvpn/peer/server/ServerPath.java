package org.qsvpn.peer.server;

import org.jspecify.annotations.Nullable;
import org.qsvpn.config.ServerOptions;
import org.qsvpn.control.Screen;
import org.qsvpn.data.Aead;
import org.qsvpn.data.Ip;
import org.qsvpn.net.Endpoint;
import org.qsvpn.peer.DataPath;
import org.qsvpn.peer.Drops;
import org.qsvpn.peer.Lane;
import org.qsvpn.peer.Link;
import org.qsvpn.peer.PacketSink;
import org.qsvpn.peer.Source;
import org.qsvpn.wire.BadPacketException;
import org.qsvpn.wire.ControlPacket;
import org.qsvpn.wire.Drop;

/** A server's data path: a router between its device and its clients, or for TAP a learning switch. */
final class ServerPath extends DataPath {
    private final Directory directory;
    private final Screen screen;
    private final boolean clientToClient;
    private final int maxMacs;

    ServerPath(
            PacketSink sink, Drops drops, boolean ethernet, ServerOptions options, Directory directory, Screen screen) {
        super(sink, drops, ethernet);
        this.directory = directory;
        this.screen = screen;
        clientToClient = options.clientToClient();
        maxMacs = options.maxRoutesPerClient();
    }

    @Override
    protected void route(byte[] b, int offset, int length, long now) {
        if (isForGroup(b, offset, length)) {
            flood(null, b, offset, length, now);
            return;
        }
        Lane lane = addressee(b, offset, length, now);
        if (lane == null) {
            count(Drop.NO_ROUTE);
        } else {
            sendFromDevice(lane, b, offset, length, now);
        }
    }

    @Override
    protected void deliver(Lane lane, byte[] b, int offset, int length, long now) {
        if (ethernet ? !learnSource(lane, b, offset, now) : !ownsSource(lane, b, offset, length, now)) {
            return;
        }
        if (clientToClient && isForGroup(b, offset, length)) {
            flood(lane, b, offset, length, now);
        } else if (clientToClient) {
            Lane other = addressee(b, offset, length, now);
            if (other != null && !other.equals(lane)) {
                send(other, b, offset, length, now);
                return;
            }
        }
        sink.toDevice(b, offset, length);
    }

    private boolean ownsSource(Lane lane, byte[] b, int offset, int length, long now) {
        int version = Ip.version(b, offset, length);
        int source = Ip.source(version, offset);
        if (lane.equals(directory.routes.ownerOfIp(version, b, source, now))) {
            return true;
        }
        boolean chatter = Ip.isLinkLocal(version, b, source);
        count(chatter ? Drop.LINK_LOCAL : Drop.SPOOFED_SOURCE);
        if (!chatter && lane.spoofed == null) {
            lane.spoofed = Ip.address(version, b, source);
            lane.notice();
        }
        return false;
    }

    private boolean learnSource(Lane lane, byte[] b, int offset, long now) {
        if ((b[offset + 6] & 1) != 0) {
            count(Drop.BAD_INNER_PACKET);
            return false;
        }
        long mac = Ip.mac(b, offset + 6);
        if (lane.equals(directory.routes.ownerOfMac(mac, now)) || directory.learn(mac, lane, maxMacs, now)) {
            return true;
        }
        count(Drop.TOO_MANY_ADDRESSES);
        return false;
    }

    private boolean isForGroup(byte[] b, int offset, int length) {
        if (ethernet) {
            return (b[offset] & 1) != 0;
        }
        int version = Ip.version(b, offset, length);
        return Ip.isGroup(version, b, Ip.destination(version, offset));
    }

    private @Nullable Lane addressee(byte[] b, int offset, int length, long now) {
        if (ethernet) {
            return directory.routes.ownerOfMac(Ip.mac(b, offset), now);
        }
        int version = Ip.version(b, offset, length);
        return directory.routes.ownerOfIp(version, b, Ip.destination(version, offset), now);
    }

    private void flood(@Nullable Lane except, byte[] b, int offset, int length, long now) {
        for (int peerId = 0; peerId < directory.peerIdLimit(); peerId++) {
            Lane lane = directory.ofPeerId(peerId);
            if (lane != null && lane.sendKey != null && !lane.equals(except)) {
                send(lane, b, offset, length, now);
            }
        }
    }

    @Override
    protected @Nullable Lane laneOf(Source from, int peerId) {
        return peerId == Aead.NO_PEER_ID ? directory.ofLink(from.link()) : directory.ofPeerId(peerId);
    }

    /** A late packet from the old address is delivered, but only the newest moves the client. */
    @Override
    protected boolean arrivedElsewhere(Lane lane, Source from, boolean newest) {
        Link link = from.link();
        if (link.isStream() || lane.link().isStream() || (newest && !directory.move(lane, link))) {
            count(Drop.ADDRESS_IN_USE);
            return false;
        }
        return true;
    }

    @Override
    protected void screen(Source from, byte[] packet, long now) {
        Link link = from.link();
        Endpoint endpoint = Endpoint.of(link.remote());
        ServerSession known = directory.ofSession(ControlPacket.senderOf(packet, 0));
        try {
            if (known == null) {
                screen.examine(endpoint, packet, now, reply -> reply(link, reply), next -> sink.toControl(link, next));
            } else if (link.equals(known.lane.link())) {
                screen.charge(endpoint, packet, known.session, now);
                sink.toControl(link, packet);
            } else {
                count(Drop.BAD_COOKIE);
            }
        } catch (BadPacketException e) {
            drops.count(e.reason(), endpoint);
        }
    }

    private void reply(Link to, byte[] packet) {
        byte[] roomy = new byte[HEAD_ROOM + packet.length];
        System.arraycopy(packet, 0, roomy, HEAD_ROOM, packet.length);
        sink.toPeer(to, roomy, HEAD_ROOM, packet.length);
    }
}
