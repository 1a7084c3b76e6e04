package org.qsvpn.pqc.internal.mldsa;

import static org.qsvpn.pqc.internal.mldsa.Field.N;
import static org.qsvpn.pqc.internal.mldsa.Field.Q;

/**
 * The transforms in plain ints, shaped so that C2 vectorises their products by itself. Every layer pairs entry i with
 * entry i + 128, and writes the results side by side. That rotates the bits of each index, which brings the next layer's
 * pairs into place, and after eight layers all are home.
 */
final class ScalarNtt {
    private static final int LAYERS = 8;
    private static final int HALF = N / 2;
    private static final int SPLIT = 15;
    private static final int LOW_BITS = (1 << SPLIT) - 1;

    private static final Factors[] FORWARD = new Factors[LAYERS];
    private static final Factors[] INVERSE = new Factors[LAYERS];

    static {
        int[] zetas = Field.zetas();
        for (int layer = 0; layer < LAYERS; layer++) {
            int blocks = 1 << layer;
            FORWARD[layer] = new Factors(zetas, blocks, blocks, 1);
            INVERSE[layer] = new Factors(zetas, blocks, 2 * blocks - 1, -1);
        }
    }

    private ScalarNtt() {}

    /** Algorithm 41 in place, from |w| &lt; q to |w| &lt; 0.52q. Each layer adds less than 1.05q on the way. */
    static void forward(int[] w, int[] spare) {
        for (int layer = 0; layer < LAYERS; layer += 2) {
            FORWARD[layer].multiplyUpperHalf(w);
            interleave(w, spare);
            FORWARD[layer + 1].multiplyUpperHalf(spare);
            interleave(spare, w);
        }
        for (int i = 0; i < N; i++) {
            w[i] -= ((w[i] + (1 << 22)) >> 23) * Q;
        }
    }

    /**
     * Algorithm 42 in place, without its division by 256. Centred values are below 1.01q after one layer, and each of the
     * others at most doubles them, so they stay below 130q.
     */
    static void inverse(int[] w, int[] spare) {
        for (int layer = LAYERS - 1; layer > 0; layer -= 2) {
            separate(w, spare);
            INVERSE[layer].multiplyUpperHalf(spare);
            separate(spare, w);
            INVERSE[layer - 1].multiplyUpperHalf(w);
        }
    }

    private static void interleave(int[] in, int[] out) {
        for (int i = 0; i < HALF; i++) {
            int a = in[i];
            int b = in[i + HALF];
            out[2 * i] = a + b;
            out[2 * i + 1] = a - b;
        }
    }

    /** The difference is reversed in place of negating zeta. */
    private static void separate(int[] in, int[] out) {
        for (int i = 0; i < HALF; i++) {
            int a = in[2 * i];
            int b = in[2 * i + 1];
            out[i] = a + b;
            out[i + HALF] = b - a;
        }
    }

    /** The zeta of each butterfly of a layer. */
    private static final class Factors {
        private final int[] zetas = new int[HALF];

        /** zeta 2^30 / q, rounded. */
        private final int[] ratios = new int[HALF];

        Factors(int[] table, int blocks, int first, int direction) {
            for (int i = 0; i < HALF; i++) {
                zetas[i] = table[first + direction * (i & (blocks - 1))];
                ratios[i] = (int) Math.floorDiv(((long) zetas[i] << (2 * SPLIT)) + Field.HALF_Q, (long) Q);
            }
        }

        /**
         * Takes |x| &lt; 130q to x zeta modulo q, below (1 + |x| / 2^31) q. The quotient is x ratio / 2^30 from the 15-bit
         * halves of both. Rounding it down and leaving out the product of the low halves each lose less than 1, so 1 is
         * added. The middle sum is below 2^31, and the last line is exact as its result fits an int.
         */
        void multiplyUpperHalf(int[] w) {
            int[] z = zetas;
            int[] r = ratios;
            for (int i = 0; i < HALF; i++) {
                int x = w[i + HALF];
                int xHigh = x >> SPLIT;
                int ratioHigh = r[i] >> SPLIT;
                int middle = xHigh * (r[i] & LOW_BITS) + (x & LOW_BITS) * ratioHigh;
                int quotient = xHigh * ratioHigh + (middle >> SPLIT) + 1;
                w[i + HALF] = x * z[i] - quotient * Q;
            }
        }
    }
}
