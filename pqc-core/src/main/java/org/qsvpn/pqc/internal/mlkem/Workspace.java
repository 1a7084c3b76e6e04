package org.qsvpn.pqc.internal.mlkem;

import java.util.Arrays;

/** Scratch space that one operation lends to its kernel. Any kernel call may overwrite it. */
public final class Workspace {
    final short[] polynomial = new short[Field.N];
    final long[] words;
    final long[] moreWords;

    final byte[] block;

    Workspace(int words, int blockSize) {
        this.words = new long[words];
        this.moreWords = new long[words];
        this.block = new byte[blockSize];
    }

    void wipe() {
        Polynomials.wipe(polynomial);
        Arrays.fill(words, 0L);
        Arrays.fill(moreWords, 0L);
        Arrays.fill(block, (byte) 0);
    }
}
