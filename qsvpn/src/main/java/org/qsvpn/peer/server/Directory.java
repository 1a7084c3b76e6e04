package org.qsvpn.peer.server;

import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;
import org.qsvpn.peer.Lane;
import org.qsvpn.peer.Link;
import org.qsvpn.routing.RouteTable;

/** A server's ways to find a lane. The control thread adds and removes, and any thread looks up. */
final class Directory {
    final RouteTable<Lane> routes;

    private final Map<Long, ServerSession> bySession = new ConcurrentHashMap<>();
    private final Map<Link, Lane> byLink = new ConcurrentHashMap<>();
    private final BitSet peerIds = new BitSet();
    private volatile AtomicReferenceArray<@Nullable Lane> byPeerId = new AtomicReferenceArray<>(8);

    Directory(long salt) {
        routes = new RouteTable<>(salt);
    }

    @Nullable
    ServerSession ofSession(long clientId) {
        return bySession.get(clientId);
    }

    @Nullable
    Lane ofLink(Link link) {
        return byLink.get(link);
    }

    @Nullable
    Lane ofPeerId(int peerId) {
        AtomicReferenceArray<@Nullable Lane> lanes = byPeerId;
        return peerId < lanes.length() ? lanes.get(peerId) : null;
    }

    /** Returns a number above every peer id in use. */
    int peerIdLimit() {
        return byPeerId.length();
    }

    void addSession(ServerSession session) {
        bySession.put(session.clientId, session);
    }

    void removeSession(long clientId) {
        bySession.remove(clientId);
    }

    /** Gives a lane the lowest free peer id, and its link. */
    int enter(Lane lane) {
        int peerId = peerIds.nextClearBit(0);
        peerIds.set(peerId);
        if (peerId == byPeerId.length()) {
            AtomicReferenceArray<@Nullable Lane> larger = new AtomicReferenceArray<>(2 * peerId);
            for (int i = 0; i < peerId; i++) {
                larger.set(i, byPeerId.get(i));
            }
            byPeerId = larger;
        }
        byPeerId.set(peerId, lane);
        byLink.put(lane.link(), lane);
        return peerId;
    }

    /** Takes a lane's keys, routes, peer id and link. */
    void leave(Lane lane, int peerId) {
        synchronized (lane) {
            lane.removeKeys();
            byLink.remove(lane.link(), lane);
        }
        routes.removeAll(lane);
        byPeerId.set(peerId, null);
        peerIds.clear(peerId);
    }

    /** Moves a lane to another link, unless that is another client's or the lane has left. */
    boolean move(Lane lane, Link link) {
        synchronized (lane) {
            Lane holder = lane.sendKey == null ? null : byLink.computeIfAbsent(link, _ -> lane);
            if (lane.equals(holder) && !link.equals(lane.link())) {
                byLink.remove(lane.link(), lane);
                lane.moveTo(link);
            }
            return lane.equals(holder);
        }
    }

    /** Notes that a MAC address is behind a lane, unless the lane has too many or has left. */
    boolean learn(long mac, Lane lane, int limit, long now) {
        synchronized (lane) {
            return lane.sendKey != null && routes.learn(mac, lane, limit, now);
        }
    }
}
