package org.qsvpn.tls.protocol;

/** What became of an engine's {@code wrap} or {@code unwrap}. Only OK and CLOSED ever move a buffer. */
public enum Status {
    /** One record was read or written. A protocol record moves no application data. */
    OK,
    /** The source holds no whole record ({@code unwrap}), or there is nothing to send ({@code wrap}). */
    UNDERFLOW,
    /** The target has too little room for the record. */
    OVERFLOW,
    /** The handshake must go on first. */
    BLOCKED,
    /** This direction is closed, by this call's close_notify or before. */
    CLOSED
}
