package org.qsvpn.pqc.internal.falcon;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.qsvpn.pqc.internal.falcon.Plain.Q;

import java.math.BigDecimal;
import java.math.MathContext;
import org.junit.jupiter.api.Test;
import org.qsvpn.testing.SeededRandom;

class FalconArithmeticTest {
    @Test
    void centersEveryInput() {
        for (int a = -ModQ.CENTER_LIMIT; a <= ModQ.CENTER_LIMIT; a++) {
            assertEquals(Math.floorMod(a, Q), ModQ.canonical(a));
            assertEquals(Math.floorMod(a + Q / 2, Q) - Q / 2, ModQ.center(a));
        }
    }

    @Test
    void montgomeryHoldsUpToItsLimits() {
        for (int low = 0; low < 1 << 16; low++) {
            for (int p : new int[] {low, -low, ModQ.MONTGOMERY_LIMIT - low, low - ModQ.MONTGOMERY_LIMIT}) {
                long reduced = ModQ.montgomery(p);
                assertEquals(0, (reduced * 65536 - p) % Q);
                assertTrue(Math.abs(reduced) <= Q / 2.0 + Math.abs(p) / 65536.0);
            }
        }
    }

    @Test
    void invertsEveryResidue() {
        for (int a = -2 * Q; a <= 2 * Q; a++) {
            assertEquals(a % Q == 0 ? 0 : 1, Math.floorMod(a * ModQ.inverse(a), Q));
        }
    }

    @Test
    void roundsAsMathDoes() {
        for (int base : new int[] {0, 1, 2, 3, 12345, Integer.MAX_VALUE - 3}) {
            for (double point : new double[] {base, base + 0.25, base + 0.5}) {
                for (double x : new double[] {point, Math.nextUp(point), Math.nextDown(point)}) {
                    for (double signed : new double[] {x, -x}) {
                        assertEquals((int) Math.rint(signed), Doubles.round(signed));
                        assertEquals((int) Math.floor(signed), Doubles.floor(signed));
                    }
                }
            }
        }
    }

    @Test
    void boundIsStrictAndRefusesWhatIsNotFinite() {
        assertEquals(-1, Doubles.withinMask(Math.nextDown(5.0), 5));
        assertEquals(-1, Doubles.withinMask(Math.nextUp(-5.0), 5));
        for (double x : new double[] {5, -5, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY}) {
            assertEquals(0, Doubles.withinMask(x, 5));
        }
    }

    @Test
    void rootsAreTheNearestDoubles() {
        MathContext precision = new MathContext(45);
        BigDecimal pi = new BigDecimal("3.14159265358979323846264338327950288419716939937510");
        for (int half = 1; half < 512; half *= 2) {
            for (int j = 0; j < half; j++) {
                BigDecimal angle =
                        pi.multiply(BigDecimal.valueOf(4L * j + 1)).divide(BigDecimal.valueOf(4L * half), precision);
                // Taylor's series: the terms go to 1, i, -1 and -i in turn.
                BigDecimal[] sums = {BigDecimal.ZERO, BigDecimal.ZERO, BigDecimal.ZERO, BigDecimal.ZERO};
                BigDecimal term = BigDecimal.ONE;
                for (int k = 0; k < 52; k++) {
                    sums[k % 4] = sums[k % 4].add(term, precision);
                    term = term.multiply(angle).divide(BigDecimal.valueOf(k + 1L), precision);
                }
                assertEquals(sums[0].subtract(sums[2]).doubleValue(), FftRoots.RE[half + j]);
                assertEquals(sums[1].subtract(sums[3]).doubleValue(), FftRoots.IM[half + j]);
            }
        }
    }

    @Test
    void hashesToThePlainPoint() {
        SeededRandom random = new SeededRandom(1);
        // Enough samples that 5q - 1 and 5q both come up.
        for (int length = 0; length < 400; length++) {
            byte[] nonce = random.bytes(40);
            byte[] message = random.bytes(length);
            HashToPoint hash = new HashToPoint(nonce, 0);
            hash.update(message, 0, length / 3);
            hash.update(message, length / 3, length - length / 3);
            int[] c = new int[1024];
            hash.finishVartime(c);
            assertArrayEquals(Plain.hashToPoint(nonce, message, 1024), c);
        }
    }
}
