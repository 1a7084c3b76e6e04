package org.qsvpn.pqc.internal.sntrup;

import org.qsvpn.pqc.internal.ConstantTime;
import org.qsvpn.pqc.internal.kem.Wipe;

/**
 * Inverses in the field R/q, by the 2p - 1 division steps of Bernstein and Yang's constant-time gcd. The steps work on
 * reversed polynomials: f starts as the modulus and g as the argument, and v and r follow them as multiples of the
 * argument. Each step may swap the pairs, cancels g's constant term with f's, and divides g by x.
 */
final class Inversion {
    private Inversion() {}

    /** Inverts a polynomial that is not zero. */
    static int[] of(int[] a, Modulus q) {
        int p = a.length;
        int steps = 2 * p - 1;
        // Dividing g and multiplying v by x moves only their starts: to g[step], and to v[steps - 1 - step].
        int[] f = new int[p + 1];
        int[] g = new int[steps + 1];
        int[] v = new int[steps];
        int[] r = new int[p];
        f[0] = 1;
        f[p - 1] = -1;
        f[p] = -1;
        r[0] = 1;
        for (int i = 0; i < p; i++) {
            g[i] = a[p - 1 - i];
        }
        int delta = 1;
        for (int step = 0; step < steps; step++) {
            int swap = ConstantTime.lessMask(0, delta) & ~ConstantTime.zeroMask(g[step]);
            delta = ConstantTime.select(swap, -delta, delta) + 1;
            Step next = new Step(
                    swap, ConstantTime.select(swap, g[step], f[0]), ConstantTime.select(swap, f[0], g[step]), q);
            // Higher terms of f and g cannot reach the constant term in the steps left, and those of v and r are zero.
            next.apply(f, 0, g, step, Math.min(p + 1, steps - step));
            next.apply(v, steps - 1 - step, r, 0, Math.min(p, step + 1));
        }
        int[] inverse = new int[p];
        for (int i = 0; i < p; i++) {
            inverse[i] = v[p - 1 - i];
        }
        q.scale(inverse, q.invert(f[0]));
        Wipe.all(f, g, v, r);
        return inverse;
    }

    /** Inverts small polynomials for one inversion and three products each, by Montgomery's trick. None may be zero. */
    static int[][] ofAll(int[][] all, Modulus q) {
        int[][] prefixes = new int[all.length][];
        prefixes[0] = all[0].clone();
        for (int i = 1; i < all.length; i++) {
            prefixes[i] = Product.ofSmall(prefixes[i - 1], all[i], q);
        }
        int[][] inverses = new int[all.length][];
        int[] prefixInverse = of(prefixes[all.length - 1], q);
        for (int i = all.length - 1; i > 0; i--) {
            inverses[i] = Product.of(prefixInverse, prefixes[i - 1], q);
            int[] shorter = Product.ofSmall(prefixInverse, all[i], q);
            Wipe.all(prefixInverse);
            prefixInverse = shorter;
        }
        inverses[0] = prefixInverse;
        Wipe.all(prefixes);
        return inverses;
    }

    /** One step: the mask for swapping, and the constant terms after it. */
    private record Step(int swap, int f0, int g0, Modulus q) {
        void apply(int[] kept, int keptAt, int[] changed, int changedAt, int length) {
            for (int i = 0; i < length; i++) {
                int difference = swap & (kept[keptAt + i] ^ changed[changedAt + i]);
                int x = kept[keptAt + i] ^ difference;
                int y = changed[changedAt + i] ^ difference;
                kept[keptAt + i] = x;
                changed[changedAt + i] = q.centre((long) f0 * y - (long) g0 * x);
            }
        }
    }
}
