package org.qsvpn.kat.random;

import java.security.SecureRandom;

/** NIST's generator as the NTRU Prime submitters' files used it: a list of 32-bit words takes one draw for each. */
public final class WordwiseRandom extends SecureRandom {
    private static final long serialVersionUID = 1L;

    private final NistRandom generator;

    /** Starts from a 48-byte seed. */
    public WordwiseRandom(byte[] seed) {
        generator = new NistRandom(seed);
    }

    /** The scheme's only other draw, rho, has an odd length. */
    @Override
    public void nextBytes(byte[] drawn) {
        int step = drawn.length % Integer.BYTES == 0 ? Integer.BYTES : drawn.length;
        for (int at = 0; at < drawn.length; at += step) {
            System.arraycopy(generator.draw(step), 0, drawn, at, step);
        }
    }
}
