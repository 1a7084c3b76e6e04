package org.qsvpn.pqc.internal.mlkem;

import static org.qsvpn.pqc.internal.mlkem.Field.N;
import static org.qsvpn.pqc.internal.mlkem.Field.Q;
import static org.qsvpn.pqc.internal.mlkem.Field.ZETAS;

/**
 * The transforms and products in plain Java, two coefficients at a time.
 *
 * <p>Coefficients 2i and 2i + 1 meet the same factors, so they travel as the <em>pair</em> x0 + 2^32 x1. The passes have
 * constant geometry: each layer combines pairs i and i + 64 and writes them at 2i and 2i + 1. That turns the seven bits
 * of an index left by one, so seven layers restore the order, and fixed strides let C2 drop the bounds checks.
 */
final class ScalarNtt {
    static final int PAIRS = N / 2;

    private static final long BOTH_HALVES = Field.HALF * ((1L << 32) + 1);
    private static final long LOW_SHORTS = 0x0000FFFF_0000FFFFL;

    /** Changes no index into the zetas, but shows C2 that it is in range. */
    private static final int IN_RANGE = PAIRS - 1;

    private ScalarNtt() {}

    static void forward(short[] f, long[] even, long[] odd) {
        for (int i = 0; i < PAIRS / 2; i++) {
            long u = pair(f, i);
            long t = multiply(pair(f, i + PAIRS / 2), ZETAS[1]);
            odd[2 * i] = u + t;
            odd[2 * i + 1] = u - t;
        }
        twoLayers(odd, even, 2);
        twoLayers(even, odd, 8);
        twoLayers(odd, even, 32);
        for (int i = 0; i < PAIRS; i++) {
            f[2 * i] = (short) even[i];
            f[2 * i + 1] = (short) upper(even[i]);
        }
    }

    /** The layer that has this many blocks, and the next. The low bits of an index number its block. */
    private static void twoLayers(long[] from, long[] to, int blocks) {
        for (int i = 0; i < PAIRS / 4; i++) {
            int block = (blocks + (i & (blocks - 1))) & (IN_RANGE >> 1);
            long t = multiply(from[i + 96], ZETAS[block]);
            long low = multiply(from[i + 32] + t, ZETAS[(2 * block) & IN_RANGE]);
            long high = multiply(from[i + 32] - t, ZETAS[(2 * block + 1) & IN_RANGE]);
            long s = multiply(from[i + 64], ZETAS[block]);
            long sum = from[i] + s;
            long difference = from[i] - s;
            to[4 * i] = sum + low;
            to[4 * i + 1] = sum - low;
            to[4 * i + 2] = difference + high;
            to[4 * i + 3] = difference - high;
        }
    }

    /** Sums double in each layer and are never reduced: they end under 128 q, which {@link #multiply} takes. */
    static void inverse(short[] f, long[] even, long[] odd) {
        for (int i = 0; i < PAIRS; i++) {
            even[i] = pair(f, i);
        }
        twoInverseLayers(even, odd, 32);
        twoInverseLayers(odd, even, 8);
        twoInverseLayers(even, odd, 2);
        for (int i = 0; i < PAIRS / 2; i++) {
            long sum = multiply(odd[2 * i] + odd[2 * i + 1], Field.INVERSE_128);
            long difference = multiply(odd[2 * i + 1] - odd[2 * i], Field.ZETA_BY_128);
            f[2 * i] = (short) sum;
            f[2 * i + 1] = (short) (sum >> 32);
            f[2 * i + N / 2] = (short) difference;
            f[2 * i + N / 2 + 1] = (short) (difference >> 32);
        }
    }

    private static void twoInverseLayers(long[] from, long[] to, int blocks) {
        for (int i = 0; i < PAIRS / 4; i++) {
            int block = (blocks + (~i & (blocks - 1))) & (IN_RANGE >> 1);
            long x0 = from[4 * i] + from[4 * i + 1];
            long x1 = multiply(from[4 * i + 1] - from[4 * i], ZETAS[(2 * block + 1) & IN_RANGE]);
            long x2 = from[4 * i + 2] + from[4 * i + 3];
            long x3 = multiply(from[4 * i + 3] - from[4 * i + 2], ZETAS[(2 * block) & IN_RANGE]);
            to[i] = x0 + x2;
            to[i + 32] = x1 + x3;
            to[i + 64] = multiply(x2 - x0, ZETAS[block]);
            to[i + 96] = multiply(x3 - x1, ZETAS[block]);
        }
    }

    /** Adds the four products of BaseCaseMultiply (Algorithm 12), unreduced: a0 times b's pair, and a1 times it. */
    static void addProducts(short[] a, short[] b, long[] byA0, long[] byA1) {
        for (int i = 0; i < PAIRS; i++) {
            long pair = pair(b, i);
            byA0[i] += a[2 * i] * pair;
            byA1[i] += a[2 * i + 1] * pair;
        }
    }

    /** Adds a0 b0 + a1 b1 gamma and a0 b1 + a1 b0 to {@code sum}, and reduces it. */
    static void collectProducts(long[] byA0, long[] byA1, short[] sum) {
        for (int i = 0; i < PAIRS; i++) {
            long products = byA0[i] + (byA1[i] << 32);
            int a1b1 = Field.canonical(Field.fraction(upper(byA1[i])));
            sum[2 * i] = (short) Field.canonical(Field.fraction(sum[2 * i] + (int) products) + a1b1 * Field.GAMMAS[i]);
            sum[2 * i + 1] = (short) Field.canonical(Field.fraction(sum[2 * i + 1] + upper(products)));
        }
    }

    /**
     * {@link Field#canonical} of both halves times a constant. The lower product's overflow lands in the upper fraction
     * and at most doubles its error, so magnitudes up to 579,000 are exact.
     */
    private static long multiply(long pair, int fraction) {
        return ((((pair * fraction + BOTH_HALVES) >>> 16 & LOW_SHORTS) * Q) >>> 16) & LOW_SHORTS;
    }

    private static long pair(short[] f, int i) {
        return f[2 * i] + ((long) f[2 * i + 1] << 32);
    }

    /** Returns x1, giving back what a negative x0 borrowed. */
    private static int upper(long pair) {
        return (int) ((pair - (int) pair) >> 32);
    }
}
