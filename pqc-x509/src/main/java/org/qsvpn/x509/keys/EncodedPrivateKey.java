package org.qsvpn.x509.keys;

import java.security.MessageDigest;
import java.security.PrivateKey;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A key that is only its PKCS#8 encoding, which a provider translates into its own type. */
final class EncodedPrivateKey implements PrivateKey {
    private static final long serialVersionUID = 1L;

    private final String algorithm;
    private final byte[] encoded;
    private boolean destroyed;

    /** Takes over {@code encoded}. */
    EncodedPrivateKey(String algorithm, byte[] encoded) {
        this.algorithm = algorithm;
        this.encoded = encoded;
    }

    @Override
    public String getAlgorithm() {
        return algorithm;
    }

    @Override
    public String getFormat() {
        return "PKCS#8";
    }

    @Override
    public synchronized byte[] getEncoded() {
        if (destroyed) {
            throw new IllegalStateException("the key is destroyed");
        }
        return encoded.clone();
    }

    @Override
    public synchronized void destroy() {
        destroyed = true;
        Arrays.fill(encoded, (byte) 0);
    }

    @Override
    public synchronized boolean isDestroyed() {
        return destroyed;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof EncodedPrivateKey key && MessageDigest.isEqual(encoded, key.encoded);
    }

    /** Says nothing of the secret. */
    @Override
    public int hashCode() {
        return encoded.length;
    }

    @Override
    public String toString() {
        return algorithm + " private key";
    }
}
