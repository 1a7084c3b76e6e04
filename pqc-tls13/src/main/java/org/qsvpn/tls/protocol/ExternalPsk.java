package org.qsvpn.tls.protocol;

import java.util.Objects;
import org.qsvpn.pqc.Secret;

/** A pre-shared key for one handshake. The engine imports it as RFC 9258 says, with SHA-256 and an empty context. */
public final class ExternalPsk implements AutoCloseable {
    /** The most bytes in an identity. */
    public static final int MAX_IDENTITY_SIZE = 1024;

    /** The fewest bytes in a key. */
    public static final int MIN_KEY_SIZE = 32;

    private final String name;
    private final byte[] identity;
    private final Secret key;
    private final Runnable whenAccepted;

    /**
     * Takes over {@code key}.
     *
     * @param name what {@code TlsSession.externalPsk()} will say; it is not sent
     * @param identity what tells the server which key this is; it is sent in the clear
     * @throws IllegalArgumentException if the identity is empty or too long, or the key too short
     */
    public ExternalPsk(String name, byte[] identity, Secret key) {
        this(name, identity, key, () -> {});
    }

    /** As the other constructor. A client runs {@code whenAccepted} if the ServerHello selects this key. */
    public ExternalPsk(String name, byte[] identity, Secret key, Runnable whenAccepted) {
        if (identity.length == 0 || identity.length > MAX_IDENTITY_SIZE || key.length() < MIN_KEY_SIZE) {
            key.close();
            throw new IllegalArgumentException("a pre-shared key needs at least " + MIN_KEY_SIZE
                    + " bytes, and an identity of 1 to " + MAX_IDENTITY_SIZE);
        }
        this.name = Objects.requireNonNull(name);
        this.identity = identity.clone();
        this.key = key;
        this.whenAccepted = Objects.requireNonNull(whenAccepted);
    }

    /** Returns the name for logs and status pages. */
    public String name() {
        return name;
    }

    /** Returns a copy of the external identity. */
    public byte[] identity() {
        return identity.clone();
    }

    /** Returns the base key, which this object still owns. */
    public Secret key() {
        return key;
    }

    /** Returns what a client runs if the ServerHello selects this key. */
    public Runnable whenAccepted() {
        return whenAccepted;
    }

    /** Wipes the key. */
    @Override
    public void close() {
        key.close();
    }
}
