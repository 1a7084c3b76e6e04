package org.qsvpn.peer.server;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.qsvpn.peer.Traffic;
import org.qsvpn.wire.Drop;

/** A server at one moment. From {@code accepted} on, the figures count from its start. */
public record ServerStatus(
        Instant at,
        List<ClientInfo> clients,
        List<RouteInfo> routes,
        int handshaking,
        long accepted,
        long refused,
        Traffic traffic,
        Map<Drop, Long> drops) {}
