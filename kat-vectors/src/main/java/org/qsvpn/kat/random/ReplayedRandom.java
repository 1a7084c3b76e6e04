package org.qsvpn.kat.random;

import java.nio.ByteBuffer;
import java.security.SecureRandom;

/** Gives out the bytes of a test case, once. Drawing more than it has throws. */
public final class ReplayedRandom extends SecureRandom {
    private static final long serialVersionUID = 1L;

    private final transient ByteBuffer bytes;

    /** Replays {@code bytes}. */
    public ReplayedRandom(byte[] bytes) {
        this.bytes = ByteBuffer.wrap(bytes);
    }

    @Override
    public void nextBytes(byte[] drawn) {
        bytes.get(drawn);
    }
}
