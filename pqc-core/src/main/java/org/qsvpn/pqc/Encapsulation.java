package org.qsvpn.pqc;

/** A shared secret and the ciphertext that carries it. Closing this closes the secret. */
public final class Encapsulation implements AutoCloseable {
    private final Secret secret;
    private final byte[] ciphertext;

    /** Takes over {@code secret}, and copies {@code ciphertext}. */
    public Encapsulation(Secret secret, byte[] ciphertext) {
        this.secret = secret;
        this.ciphertext = ciphertext.clone();
    }

    /** Returns the shared secret, which this object still owns. */
    public Secret secret() {
        return secret;
    }

    /** Returns a copy of the ciphertext, to be sent to the key's owner. */
    public byte[] ciphertext() {
        return ciphertext.clone();
    }

    @Override
    public void close() {
        secret.close();
    }
}
