package org.qsvpn.config;

/** How the IPv4 addresses of a TUN tunnel are laid out. */
public enum Topology {
    /** A /30 for each client. */
    NET30,
    /** One address for each client, whose peer is the server. */
    P2P,
    /** One address for each client, in a shared subnet. */
    SUBNET
}
