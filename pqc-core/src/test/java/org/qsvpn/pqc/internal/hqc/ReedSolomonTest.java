package org.qsvpn.pqc.internal.hqc;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReedSolomonTest {
    private static final int ORDER = 255;

    /** alpha^i, by doubling. */
    private static final int[] POWERS = IntStream.iterate(1, a -> a < 128 ? 2 * a : (2 * a) ^ 0x11D)
            .limit(ORDER)
            .toArray();

    private final SplittableRandom random = new SplittableRandom(1);

    @Test
    void fieldAgreesWithLogarithms() {
        for (int i = 0; i < ORDER; i++) {
            for (int j = 0; j < ORDER; j++) {
                assertEquals(POWERS[(i + j) % ORDER], Gf256.multiply(POWERS[i], POWERS[j]));
            }
            assertEquals(0, Gf256.multiply(POWERS[i], 0) | Gf256.multiply(0, POWERS[i]));
            assertEquals(POWERS[(ORDER - i) % ORDER], Gf256.invert(POWERS[i]));
        }
        assertEquals(0, Gf256.invert(0));
    }

    @ParameterizedTest
    @EnumSource
    void codewordsEndInTheMessageAndVanishAtTheRoots(HqcParameters p) {
        byte[] m = message(p);
        int[] codeword = new ReedSolomon(p.k, p.delta).encode(m);
        for (int i = 0; i < p.k; i++) {
            assertEquals(m[i] & 0xFF, codeword[2 * p.delta + i]);
        }
        for (int i = 1; i <= 2 * p.delta; i++) {
            int value = 0;
            for (int j = 0; j < p.n1(); j++) {
                value ^= Gf256.multiply(codeword[j], POWERS[i * j % ORDER]);
            }
            assertEquals(0, value);
        }
    }

    @ParameterizedTest
    @EnumSource
    void correctsEveryNumberOfErrorsUpToDelta(HqcParameters p) {
        ReedSolomon code = new ReedSolomon(p.k, p.delta);
        for (int trial = 0; trial < 40 * (p.delta + 1); trial++) {
            byte[] m = message(p);
            IntStream positions = random.ints(0, p.n1()).distinct().limit(trial % (p.delta + 1));
            assertArrayEquals(m, code.decode(damage(code.encode(m), positions)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void correctsABurstOfDeltaAnywhere(HqcParameters p) {
        ReedSolomon code = new ReedSolomon(p.k, p.delta);
        for (int start = 0; start + p.delta <= p.n1(); start++) {
            byte[] m = message(p);
            assertArrayEquals(m, code.decode(damage(code.encode(m), IntStream.range(start, start + p.delta))));
        }
    }

    /** Such errors keep the locator at 1 for the longest, and then make its length jump. */
    @ParameterizedTest
    @EnumSource
    void correctsErrorsWhoseFirstSyndromesAreZero(HqcParameters p) {
        ReedSolomon code = new ReedSolomon(p.k, p.delta);
        for (int half = 1; 2 * half < p.delta; half++) {
            int[] errors = new ReedSolomon(1, half).encode(new byte[] {0x5A});
            byte[] m = message(p);
            int[] word = code.encode(m);
            for (int i = 0; i < errors.length; i++) {
                word[word.length - errors.length + i] ^= errors[i];
            }
            assertArrayEquals(m, code.decode(word));
        }
    }

    @ParameterizedTest
    @EnumSource
    void givesAnotherMessageAndNoErrorPastDelta(HqcParameters p) {
        ReedSolomon code = new ReedSolomon(p.k, p.delta);
        for (int errors = p.delta + 1; errors <= p.n1(); errors++) {
            byte[] m = message(p);
            byte[] decoded = code.decode(damage(code.encode(m), IntStream.range(p.n1() - errors, p.n1())));
            assertEquals(p.k, decoded.length);
            assertFalse(Arrays.equals(m, decoded));
        }
    }

    private byte[] message(HqcParameters p) {
        byte[] m = new byte[p.k];
        random.nextBytes(m);
        return m;
    }

    private int[] damage(int[] word, IntStream positions) {
        positions.forEach(j -> word[j] ^= random.nextInt(1, 256));
        return word;
    }
}
