package org.qsvpn.config;

/**
 * Which default routes to override with narrower ones through the tunnel.
 *
 * @param local whether the server is on the local network, and so needs no route of its own
 */
public record Redirect(boolean ipv4, boolean ipv6, boolean local) {}
