package org.qsvpn.pqc.internal.sntrup;

import org.qsvpn.pqc.internal.ConstantTime;
import org.qsvpn.pqc.internal.kem.Wipe;

/**
 * Inverses in R/3, by the steps of {@link Inversion} on 64 coefficients at once. Words alternate: the even ones mark the
 * coefficients that are 1, and the odd ones those that are -1.
 */
final class TernaryInversion {
    private TernaryInversion() {}

    /** Writes the inverse of {@code a}, and returns the mask for whether there is one. R/3 is not a field. */
    static int of(int[] a, int[] inverse) {
        int p = a.length;
        int words = wordsFor(p + 1);
        long[] f = new long[words];
        long[] g = new long[words];
        long[] v = new long[words];
        long[] r = new long[words];
        set(f, 0, 1);
        set(f, p - 1, -1);
        set(f, p, -1);
        set(r, 0, 1);
        for (int i = 0; i < p; i++) {
            set(g, i, a[p - 1 - i]);
        }
        int steps = 2 * p - 1;
        int delta = 1;
        for (int step = 0; step < steps; step++) {
            int swap = ConstantTime.lessMask(0, delta) & ~ConstantTime.zeroMask(get(g, 0));
            delta = ConstantTime.select(swap, -delta, delta) + 1;
            // f0 is its own inverse, so this multiple of f cancels g0, swapped or not.
            int factor = -get(f, 0) * get(g, 0);
            long plus = -factor >> 31;
            long minus = factor >> 31;
            reduce(f, g, Math.min(words, wordsFor(steps - step)), swap, plus, minus);
            follow(v, r, Math.min(words, wordsFor(step + 1)), swap, plus, minus);
        }
        for (int i = 0; i < p; i++) {
            inverse[i] = get(f, 0) * get(v, p - 1 - i);
        }
        Wipe.all(f, g, v, r);
        return ConstantTime.zeroMask(delta);
    }

    /** Steps f and g, and then divides g by x. */
    private static void reduce(long[] f, long[] g, int words, long swap, long plus, long minus) {
        long ones = 0;
        long minusOnes = 0;
        for (int i = words - 2; i >= 0; i -= 2) {
            swapAndAdd(f, g, i, swap, plus, minus);
            long nextOnes = g[i] << 63;
            long nextMinusOnes = g[i + 1] << 63;
            g[i] = (g[i] >>> 1) | ones;
            g[i + 1] = (g[i + 1] >>> 1) | minusOnes;
            ones = nextOnes;
            minusOnes = nextMinusOnes;
        }
    }

    /** Multiplies v by x, and then steps v and r. */
    private static void follow(long[] v, long[] r, int words, long swap, long plus, long minus) {
        long ones = 0;
        long minusOnes = 0;
        for (int i = 0; i < words; i += 2) {
            long nextOnes = v[i] >>> 63;
            long nextMinusOnes = v[i + 1] >>> 63;
            v[i] = (v[i] << 1) | ones;
            v[i + 1] = (v[i + 1] << 1) | minusOnes;
            ones = nextOnes;
            minusOnes = nextMinusOnes;
            swapAndAdd(v, r, i, swap, plus, minus);
        }
    }

    /** Swaps under the first mask, and then adds {@code kept} to {@code changed}, or subtracts it, under the others. */
    private static void swapAndAdd(long[] kept, long[] changed, int at, long swap, long plus, long minus) {
        long swappedOnes = swap & (kept[at] ^ changed[at]);
        long swappedMinusOnes = swap & (kept[at + 1] ^ changed[at + 1]);
        long keptOnes = kept[at] ^ swappedOnes;
        long keptMinusOnes = kept[at + 1] ^ swappedMinusOnes;
        long ones = changed[at] ^ swappedOnes;
        long minusOnes = changed[at + 1] ^ swappedMinusOnes;
        long addedOnes = (keptOnes & plus) | (keptMinusOnes & minus);
        long addedMinusOnes = (keptOnes & minus) | (keptMinusOnes & plus);
        // Set where the two terms differ. Equal terms give their negative, and different ones the third value.
        long differ = (ones | addedMinusOnes) ^ (minusOnes | addedOnes);
        kept[at] = keptOnes;
        kept[at + 1] = keptMinusOnes;
        changed[at] = (minusOnes | addedMinusOnes) ^ differ;
        changed[at + 1] = (ones | addedOnes) ^ differ;
    }

    private static int wordsFor(int coefficients) {
        return 2 * ((coefficients + 63) >> 6);
    }

    private static int get(long[] words, int index) {
        int at = 2 * (index >> 6);
        return (int) ((words[at] >>> index) & 1) - (int) ((words[at + 1] >>> index) & 1);
    }

    /** Sets a coefficient that was zero. */
    private static void set(long[] words, int index, int value) {
        int at = 2 * (index >> 6);
        words[at] |= (long) (-value >>> 31) << index;
        words[at + 1] |= (long) (value >>> 31) << index;
    }
}
