package org.qsvpn.pqc;

import java.security.GeneralSecurityException;

/** Bytes from outside are not a valid key, ciphertext or structure. The message never holds a secret. */
public final class EncodingException extends GeneralSecurityException {
    private static final long serialVersionUID = 1L;

    /** Why the bytes were refused. Later releases may add reasons. */
    public enum Reason {
        /** The input is longer or shorter than the algorithm allows. */
        WRONG_LENGTH,
        /** The input breaks a rule of its format. */
        MALFORMED,
        /** A number is outside its range. */
        OUT_OF_RANGE,
        /** Parts that must agree do not, such as a seed and its expanded key. */
        INCONSISTENT,
        /** The input is well-formed, but its algorithm or version is unknown, obsolete or not the one asked for. */
        UNSUPPORTED,
        /** The input exceeds a stated limit of size, depth or cost. */
        LIMIT_EXCEEDED,
        /** The input is encrypted and no password was given. */
        PASSWORD_REQUIRED,
        /** The password does not open the input. */
        WRONG_PASSWORD
    }

    /** Why the bytes were refused. */
    private final Reason reason;

    /** Makes an exception whose message names the cause. */
    public EncodingException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    /** Makes an exception that adds context to {@code cause}. */
    public EncodingException(Reason reason, String message, Throwable cause) {
        super(message, cause);
        this.reason = reason;
    }

    /** Returns why the bytes were refused. */
    public Reason reason() {
        return reason;
    }
}
