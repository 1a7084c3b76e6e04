package org.qsvpn.config;

/** What carries the tunnel. */
public enum Protocol {
    UDP,
    TCP
}
