package org.qsvpn.config;

import java.time.Duration;

/**
 * When a session pings, resends, changes keys and ends.
 *
 * @param pingTimeout the silence after which the peer counts as gone
 * @param exitOnPingTimeout whether a client then exits instead of reconnecting
 * @param tlsTimeout the first wait before a control packet is resent
 * @param transitionWindow how long the old key still opens packets after a change
 * @param inactive the session ends if no more than {@code inactiveBytes} pass in this time
 */
public record Timers(
        Duration ping,
        Duration pingTimeout,
        boolean exitOnPingTimeout,
        Duration tlsTimeout,
        Duration handshakeWindow,
        Duration transitionWindow,
        Duration renegotiateAfter,
        long renegotiateBytes,
        long renegotiatePackets,
        Duration inactive,
        long inactiveBytes,
        Duration sessionTimeout) {}
