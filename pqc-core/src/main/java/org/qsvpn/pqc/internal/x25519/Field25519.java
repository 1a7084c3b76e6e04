package org.qsvpn.pqc.internal.x25519;

import static java.lang.Math.multiplyHigh;

import java.util.Arrays;
import org.qsvpn.pqc.internal.keccak.LittleEndian;

/**
 * Arithmetic modulo p = 2^255 - 19 on five limbs of radix 2^51, lowest first. A result may overwrite an operand.
 *
 * <p>A <em>tight</em> element has limbs under 2^51 + 2^17. Products are tight, and take limbs up to four times that.
 * Limbs are never negative, as Java 17's {@code multiplyHigh} branches on signs until C2 compiles it.
 */
final class Field25519 {
    static final int LIMBS = 5;

    private static final long MASK = (1L << 51) - 1;

    private Field25519() {}

    static long[] of(long small) {
        return new long[] {small, 0, 0, 0, 0};
    }

    /** Reads 32 little-endian bytes, ignoring the top bit. */
    static long[] decode(byte[] bytes) {
        return new long[] {
            LittleEndian.getLong(bytes, 0) & MASK,
            LittleEndian.getLong(bytes, 6) >>> 3 & MASK,
            LittleEndian.getLong(bytes, 12) >>> 6 & MASK,
            LittleEndian.getLong(bytes, 19) >>> 1 & MASK,
            LittleEndian.getLong(bytes, 24) >>> 12 & MASK
        };
    }

    /** Writes the residue in [0, p) of a tight element, which it overwrites. */
    static void encode(long[] a, byte[] out) {
        // The value is under 2p, and it is p or more exactly if adding 19 carries into bit 255.
        long excess = 19;
        for (int i = 0; i < LIMBS; i++) {
            excess = (a[i] + excess) >> 51;
        }
        long carry = 19 * excess;
        for (int i = 0; i < LIMBS; i++) {
            long limb = a[i] + carry;
            a[i] = limb & MASK;
            carry = limb >> 51;
        }
        for (int i = 0; i < 4; i++) {
            LittleEndian.putLong(out, 8 * i, a[i] >>> (13 * i) | a[i + 1] << (51 - 13 * i));
        }
    }

    static void add(long[] a, long[] b, long[] out) {
        for (int i = 0; i < LIMBS; i++) {
            out[i] = a[i] + b[i];
        }
    }

    /** Computes a + 2p - b, for a tight b. */
    static void subtract(long[] a, long[] b, long[] out) {
        out[0] = a[0] + 2 * (MASK - 18) - b[0];
        for (int i = 1; i < LIMBS; i++) {
            out[i] = a[i] + 2 * MASK - b[i];
        }
    }

    /** Replaces a tight a and b by their sum and their difference. */
    static void butterfly(long[] a, long[] b) {
        for (int i = LIMBS - 1; i >= 0; i--) {
            long first = a[i];
            long second = b[i];
            a[i] = first + second;
            b[i] = first + 2 * (i == 0 ? MASK - 18 : MASK) - second;
        }
    }

    /** Copies {@code whenSet} if the mask is -1, and {@code whenClear} if it is 0. */
    static void select(long mask, long[] whenSet, long[] whenClear, long[] out) {
        for (int i = 0; i < LIMBS; i++) {
            out[i] = whenClear[i] ^ (mask & (whenSet[i] ^ whenClear[i]));
        }
    }

    /** Exchanges a and b if the mask is -1, and leaves them if it is 0. */
    static void swapIf(long mask, long[] a, long[] b) {
        for (int i = 0; i < LIMBS; i++) {
            long difference = mask & (a[i] ^ b[i]);
            a[i] ^= difference;
            b[i] ^= difference;
        }
    }

    /**
     * Java has no carry flag, so each column is summed twice. With the factors shifted left by 13 bits between them,
     * {@code multiplyHigh} gives a product's part above 2^51, and these parts sum to {@code high}, under 2^62. The plain
     * products wrap, but what {@code high} leaves of their sum is under 5 * 2^51, so its low 64 bits are all of it.
     */
    static void multiply(long[] a, long[] b, long[] out) {
        long a0 = a[0] << 9;
        long a1 = a[1] << 9;
        long a2 = a[2] << 9;
        long a3 = a[3] << 9;
        long a4 = a[4] << 9;
        long b0 = b[0] << 4;
        long b1 = b[1] << 4;
        long b2 = b[2] << 4;
        long b3 = b[3] << 4;
        long b4 = b[4] << 4;
        // 2^255 = 19, so a product that passes the top limb comes round times 19.
        long w1 = 19 * b1;
        long w2 = 19 * b2;
        long w3 = 19 * b3;
        long w4 = 19 * b4;
        long high0 = multiplyHigh(a0, b0)
                + multiplyHigh(a1, w4)
                + multiplyHigh(a2, w3)
                + multiplyHigh(a3, w2)
                + multiplyHigh(a4, w1);
        long low0 = (a[0] * b0 + a[1] * w4 + a[2] * w3 + a[3] * w2 + a[4] * w1 - (high0 << 55)) >> 4;
        long high1 = multiplyHigh(a0, b1)
                + multiplyHigh(a1, b0)
                + multiplyHigh(a2, w4)
                + multiplyHigh(a3, w3)
                + multiplyHigh(a4, w2);
        long low1 = (a[0] * b1 + a[1] * b0 + a[2] * w4 + a[3] * w3 + a[4] * w2 - (high1 << 55)) >> 4;
        long high2 = multiplyHigh(a0, b2)
                + multiplyHigh(a1, b1)
                + multiplyHigh(a2, b0)
                + multiplyHigh(a3, w4)
                + multiplyHigh(a4, w3);
        long low2 = (a[0] * b2 + a[1] * b1 + a[2] * b0 + a[3] * w4 + a[4] * w3 - (high2 << 55)) >> 4;
        long high3 = multiplyHigh(a0, b3)
                + multiplyHigh(a1, b2)
                + multiplyHigh(a2, b1)
                + multiplyHigh(a3, b0)
                + multiplyHigh(a4, w4);
        long low3 = (a[0] * b3 + a[1] * b2 + a[2] * b1 + a[3] * b0 + a[4] * w4 - (high3 << 55)) >> 4;
        long high4 = multiplyHigh(a0, b4)
                + multiplyHigh(a1, b3)
                + multiplyHigh(a2, b2)
                + multiplyHigh(a3, b1)
                + multiplyHigh(a4, b0);
        long low4 = (a[0] * b4 + a[1] * b3 + a[2] * b2 + a[3] * b1 + a[4] * b0 - (high4 << 55)) >> 4;
        carry(low0 + 19 * high4, low1 + high0, low2 + high1, low3 + high2, low4 + high3, out);
    }

    /** As {@link #multiply}, with each mixed product taken once and doubled by one more shift. */
    static void square(long[] a, long[] out) {
        long a0 = a[0] << 9;
        long a1 = a[1] << 9;
        long a2 = a[2] << 9;
        long a3 = a[3] << 9;
        long a4 = a[4] << 9;
        long b0 = a[0] << 4;
        long b1 = a[1] << 4;
        long b2 = a[2] << 4;
        long d1 = a[1] << 5;
        long d2 = a[2] << 5;
        long d3 = a[3] << 5;
        long d4 = a[4] << 5;
        long w3 = (19 * a[3]) << 4;
        long w4 = (19 * a[4]) << 4;
        long high0 = multiplyHigh(a0, b0) + multiplyHigh(a1, 2 * w4) + multiplyHigh(a2, 2 * w3);
        long low0 = (a[0] * b0 + a[1] * 2 * w4 + a[2] * 2 * w3 - (high0 << 55)) >> 4;
        long high1 = multiplyHigh(a0, d1) + multiplyHigh(a2, 2 * w4) + multiplyHigh(a3, w3);
        long low1 = (a[0] * d1 + a[2] * 2 * w4 + a[3] * w3 - (high1 << 55)) >> 4;
        long high2 = multiplyHigh(a0, d2) + multiplyHigh(a1, b1) + multiplyHigh(a3, 2 * w4);
        long low2 = (a[0] * d2 + a[1] * b1 + a[3] * 2 * w4 - (high2 << 55)) >> 4;
        long high3 = multiplyHigh(a0, d3) + multiplyHigh(a1, d2) + multiplyHigh(a4, w4);
        long low3 = (a[0] * d3 + a[1] * d2 + a[4] * w4 - (high3 << 55)) >> 4;
        long high4 = multiplyHigh(a0, d4) + multiplyHigh(a1, d3) + multiplyHigh(a2, b2);
        long low4 = (a[0] * d4 + a[1] * d3 + a[2] * b2 - (high4 << 55)) >> 4;
        carry(low0 + 19 * high4, low1 + high0, low2 + high1, low3 + high2, low4 + high3, out);
    }

    /** Computes a * factor + b, for a factor under 2^17 and a tight b. The limbs stay under three times tight. */
    static void multiplySmallAndAdd(long[] a, long factor, long[] b, long[] out) {
        long shifted = factor << 13;
        long carry = 19 * multiplyHigh(a[LIMBS - 1], shifted);
        for (int i = 0; i < LIMBS; i++) {
            long limb = a[i];
            out[i] = ((limb * factor) & MASK) + carry + b[i];
            carry = multiplyHigh(limb, shifted);
        }
    }

    /** Computes a^(p - 2), which is the inverse, or 0 for 0. The local onesN is a^(2^N - 1). */
    static void invert(long[] a, long[] out) {
        long[] power = squaredTimes(a, 2, a);
        long[] eleven = squaredTimes(power, 1, a);
        long[] fifteen = squaredTimes(power, 1, power);
        long[] ones5 = squaredTimes(fifteen, 1, a);
        long[] ones10 = squaredTimes(ones5, 5, ones5);
        long[] ones20 = squaredTimes(ones10, 10, ones10);
        long[] ones40 = squaredTimes(ones20, 20, ones20);
        long[] ones50 = squaredTimes(ones40, 10, ones10);
        long[] ones100 = squaredTimes(ones50, 50, ones50);
        long[] ones200 = squaredTimes(ones100, 100, ones100);
        long[] ones250 = squaredTimes(ones200, 50, ones50);
        // p - 2 = (2^250 - 1) * 2^5 + 11.
        long[] inverse = squaredTimes(ones250, 5, eleven);
        System.arraycopy(inverse, 0, out, 0, LIMBS);
        wipe(power, eleven, fifteen, ones5, ones10, ones20, ones40, ones50, ones100, ones200, ones250, inverse);
    }

    static void wipe(long[]... elements) {
        for (long[] element : elements) {
            Arrays.fill(element, 0L);
        }
    }

    /** Returns a^(2^squarings) * factor. */
    private static long[] squaredTimes(long[] a, int squarings, long[] factor) {
        long[] result = a.clone();
        for (int i = 0; i < squarings; i++) {
            square(result, result);
        }
        multiply(result, factor, result);
        return result;
    }

    /** Makes columns under 2^63 tight, by carries that do not wait for each other. */
    private static void carry(long r0, long r1, long r2, long r3, long r4, long[] out) {
        out[0] = (r0 & MASK) + 19 * (r4 >> 51);
        out[1] = (r1 & MASK) + (r0 >> 51);
        out[2] = (r2 & MASK) + (r1 >> 51);
        out[3] = (r3 & MASK) + (r2 >> 51);
        out[4] = (r4 & MASK) + (r3 >> 51);
    }
}
