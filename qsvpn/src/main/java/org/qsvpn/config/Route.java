package org.qsvpn.config;

/**
 * A route to add once the tunnel is up.
 *
 * @param length the destination's prefix length
 * @param metric 0 for the kernel's default
 */
public record Route(boolean isIpv6, Target destination, int length, Target gateway, int metric) {}
