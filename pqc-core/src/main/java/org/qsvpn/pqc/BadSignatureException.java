package org.qsvpn.pqc;

import java.security.SignatureException;

/** A signature does not verify. */
public final class BadSignatureException extends SignatureException {
    private static final long serialVersionUID = 1L;

    /** Why the signature was refused. Later releases may add reasons. */
    public enum Reason {
        /** No signature of this algorithm has that length. */
        WRONG_LENGTH,
        /** The signature breaks an encoding rule or a bound. */
        MALFORMED,
        /** The signature is well-formed, but not for this message, context and key. */
        MISMATCH
    }

    /** Why the signature was refused. */
    private final Reason reason;

    /** Makes an exception whose message names the cause. */
    public BadSignatureException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    /** Returns why the signature was refused. */
    public Reason reason() {
        return reason;
    }
}
