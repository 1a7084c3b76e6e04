package org.qsvpn.pqc.internal.x25519;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class Field25519Test {
    static final BigInteger P = BigInteger.TWO.pow(255).subtract(BigInteger.valueOf(19));
    private static final long TIGHT = (1L << 51) + (1 << 17);

    private final Random random = new Random(3);
    private final long[] out = new long[5];

    @Test
    void productsAreRightAndTightUpToTheStatedBound() {
        for (int i = 0; i < 5000; i++) {
            long[] a = element(4 * TIGHT);
            long[] b = element(4 * TIGHT);
            Field25519.multiply(a, b, out);
            assertTight(value(a).multiply(value(b)));
            Field25519.square(a, out);
            assertTight(value(a).pow(2));
            long[] square = out.clone();
            Field25519.multiplySmallAndAdd(a, 121665, square, out);
            assertTrue(Arrays.stream(out).allMatch(limb -> limb >= 0 && limb < 3L << 51));
            Field25519.multiply(out, Field25519.of(1), out);
            assertTight(value(a).multiply(BigInteger.valueOf(121665)).add(value(square)));
        }
    }

    @Test
    void aDifferenceHasNoNegativeLimb() {
        for (int i = 0; i < 500; i++) {
            long[] a = element(TIGHT);
            long[] b = element(TIGHT);
            Field25519.subtract(a, b, out);
            assertEquals(value(a).subtract(value(b)).mod(P), value(out).mod(P));
            assertTrue((out[0] | out[1] | out[2] | out[3] | out[4]) >= 0);
        }
    }

    @Test
    void inverts() {
        for (int i = 0; i < 50; i++) {
            long[] a = element(4 * TIGHT);
            Field25519.invert(a, out);
            assertTight(value(a).modPow(P.subtract(BigInteger.TWO), P));
        }
    }

    @Test
    void encodesTheLeastResidue() {
        long full = (1L << 51) - 1;
        for (int i = 0; i < 2000; i++) {
            long[] a = i < 60 ? new long[] {full - 40 + i, full, full, full, full} : element(TIGHT);
            BigInteger expected = value(a).mod(P);
            byte[] bytes = new byte[32];
            Field25519.encode(a, bytes);
            assertEquals(0, bytes[31] & 0x80);
            assertEquals(expected, value(Field25519.decode(bytes)));
        }
    }

    private void assertTight(BigInteger expected) {
        assertEquals(expected.mod(P), value(out).mod(P));
        for (long limb : out) {
            assertTrue(0 <= limb && limb < TIGHT);
        }
    }

    /** Most limbs are extreme. */
    private long[] element(long bound) {
        long[] limbs = new long[5];
        for (int i = 0; i < 5; i++) {
            long[] choices = {0, (1L << 51) - 1, bound - 1, bound - 1, bound - 1, random.nextLong(bound)};
            limbs[i] = choices[random.nextInt(choices.length)];
        }
        return limbs;
    }

    private static BigInteger value(long[] limbs) {
        BigInteger value = BigInteger.ZERO;
        for (int i = 0; i < 5; i++) {
            value = value.add(BigInteger.valueOf(limbs[i]).shiftLeft(51 * i));
        }
        return value;
    }
}
