package org.qsvpn.config;

/** The size, in bytes, that TCP segments inside the tunnel are clamped to fit. */
public record MssFix(int size, Measure measure) {
    /** What the size counts. */
    public enum Measure {
        /** The tunnel packet without its outer IP and UDP headers. */
        UDP_PAYLOAD,
        /** The tunnel packet with them. */
        OUTER_PACKET,
        /** The IP packet inside the tunnel. */
        INNER_PACKET
    }
}
