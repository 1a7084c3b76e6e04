package org.qsvpn.peer.server;

import org.qsvpn.peer.Host;

/** A server's runtime. */
public interface ServerHost extends Host {
    /** Says that a client's traffic now passes. */
    void connected(ClientInfo client);

    /** Comes once for each client that {@link Gatekeeper#connect} let in, with its final counters. */
    void disconnected(ClientInfo client, String reason);
}
