package org.qsvpn.pqc.internal.message;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** The SHA-2 family, which comes from the platform. */
public final class JdkDigests {
    private JdkDigests() {}

    /** Returns a new digest of a standard name, such as {@code SHA-256}. */
    public static MessageDigest named(String name) {
        try {
            return MessageDigest.getInstance(name);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("no installed security provider offers " + name, e);
        }
    }
}
