package org.qsvpn.pqc.internal.falcon;

/** Arithmetic modulo q = 12289 on signed representatives, without branches. The Montgomery factor is R = 2^16. */
final class ModQ {
    static final int Q = 12_289;

    /** R mod q: 1 in Montgomery form. */
    static final int R = 4091;

    /** R^2 mod q, centred. */
    static final int R_SQUARED = -1337;

    /** 1/q mod R, in the top half of a word, so that an arithmetic shift centres the product. */
    static final int Q_INVERSE_HIGH = 53_249 << 16;

    /** The largest input of {@link #montgomery}: 2^31 - 1 less qR/2. */
    static final int MONTGOMERY_LIMIT = Integer.MAX_VALUE - (Q << 15);

    /** The largest input of {@link #center}, about 3.5 q. */
    static final int CENTER_LIMIT = 43_000;

    /** 2^29 / q, close enough that every quotient up to the limit rounds correctly. */
    private static final int RECIPROCAL = 43_687;

    private ModQ() {}

    /** Returns p / R mod q, at most q/2 + |p|/R in magnitude. */
    static int montgomery(int p) {
        assert -MONTGOMERY_LIMIT <= p && p <= MONTGOMERY_LIMIT;
        return (p - ((p * Q_INVERSE_HIGH) >> 16) * Q) >> 16;
    }

    /** Returns the representative of a within (q - 1)/2 of zero. */
    static int center(int a) {
        assert -CENTER_LIMIT <= a && a <= CENTER_LIMIT;
        return a - ((a * RECIPROCAL + (1 << 28)) >> 29) * Q;
    }

    /** Returns the representative of a in [0, q), for the inputs of {@link #center}. */
    static int canonical(int a) {
        int centered = center(a);
        return centered + ((centered >> 31) & Q);
    }

    /** Centres values and packs them two to an int, as {@link FalconKernel#inverseNttOfProduct} takes them. */
    static int[] pack(int[] values) {
        int[] packed = new int[values.length / 2];
        for (int j = 0; j < packed.length; j++) {
            packed[j] = pair(values[j], values[packed.length + j]);
        }
        return packed;
    }

    /** Multiplies packed values by others of at most 2q, and leaves them centred. */
    static void multiplyPacked(int[] packed, int[] factors) {
        for (int j = 0; j < packed.length; j++) {
            packed[j] = pair(
                    multiply((short) packed[j], factors[j]), multiply(packed[j] >> 16, factors[packed.length + j]));
        }
    }

    private static int pair(int low, int high) {
        return center(high) << 16 | (center(low) & 0xFFFF);
    }

    private static int multiply(int a, int b) {
        return montgomery(montgomery(a * b) * R_SQUARED);
    }

    /** Returns a^(q - 2), which is 1/a, or 0 for 0. Takes |a| up to 2q, and gives less than q. */
    static int inverse(int a) {
        int base = montgomery(a * R_SQUARED);
        int power = R;
        for (int bit = 13; bit >= 0; bit--) {
            power = montgomery(power * power);
            if (((Q - 2) >> bit & 1) != 0) {
                power = montgomery(power * base);
            }
        }
        return montgomery(power);
    }
}
