package org.qsvpn.tls.protocol;

/** What of a session would withstand a quantum computer. */
public enum QuantumSafety {
    /**
     * The key exchange, the key and signature of every certificate that either side showed or trusted, and the key
     * exchange of every session that this one was resumed from.
     */
    FULL("fully post-quantum"),
    /** The key exchange: recorded traffic stays secret, but a quantum computer could impersonate a peer. */
    KEY_EXCHANGE_ONLY("post-quantum key exchange only"),
    /** Not the key exchange: a quantum computer could read recorded traffic. */
    CLASSICAL("classical");

    private final String description;

    QuantumSafety(String description) {
        this.description = description;
    }

    /** Returns words for a log or a status page. */
    @Override
    public String toString() {
        return description;
    }
}
