package org.qsvpn.tls.internal.words;

/** The cause of a failure that the peer announced. */
public final class ReceivedAlert extends Exception {
    private static final long serialVersionUID = 1L;

    private final int code;

    public ReceivedAlert(int code) {
        super("TLS alert " + code, null, false, false);
        this.code = code;
    }

    public int code() {
        return code;
    }
}
