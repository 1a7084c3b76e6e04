package org.qsvpn.pqc.internal.keccak;

/** Keccak-f[1600] on a fixed number of interleaved states. */
public interface KeccakKernel {
    /** The 64-bit words in one state. Word x + 5y is the lane (x, y) of FIPS 202. */
    int WORDS = 25;

    /** Returns the number of states that one call permutes. */
    int width();

    /**
     * Permutes all states. Word w of state i is {@code states[w * width() + i]}. It may use the 25 words of
     * {@code scratch}, and leaves nothing in them.
     */
    void permute(long[] states, long[] scratch);
}
