package org.qsvpn.pqc.internal.sntrup;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The arithmetic against slow and obvious versions, at its bounds. */
class SntrupCoreTest {
    private final Random random = new Random(1);

    static List<SntrupCore> sets() {
        return List.of(new SntrupCore(761, 4591, 286), new SntrupCore(857, 5167, 322));
    }

    @Test
    void centresAsDivisionDoes() {
        for (int m : new int[] {3, 4591, 5167}) {
            Modulus modulus = new Modulus(m);
            for (long around : new long[] {-(1L << 37) + m + 1, 0, (1L << 37) - m - 1}) {
                for (long x = around - m; x <= around + m; x++) {
                    assertEquals(centre(x, m), modulus.centre(x));
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("sets")
    void multipliesAsAtSchool(SntrupCore core) {
        int[] highest = IntStream.generate(() -> core.q.half).limit(core.p).toArray();
        int[] lowest = IntStream.generate(() -> -core.q.half).limit(core.p).toArray();
        for (int[] b : List.of(highest, lowest, any(core.p, core.q.half), any(core.p, 1))) {
            for (Modulus modulus : List.of(core.q, Modulus.THREE)) {
                assertArrayEquals(school(highest, b, modulus.value), Product.of(highest, b, modulus));
                int[] small = any(core.p, 64);
                assertArrayEquals(school(b, small, modulus.value), Product.ofSmall(b, small, modulus));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("sets")
    void invertsModuloQ(SntrupCore core) {
        int[][] all = {monomial(core.p, 0), monomial(core.p, core.p - 1), any(core.p, 1), any(core.p, 1)};
        int[][] together = Inversion.ofAll(all, core.q);
        for (int i = 0; i < all.length; i++) {
            assertArrayEquals(monomial(core.p, 0), school(all[i], together[i], core.q.value));
            assertArrayEquals(together[i], Inversion.of(all[i], core.q));
        }
    }

    @ParameterizedTest
    @MethodSource("sets")
    void invertsModuloThree(SntrupCore core) {
        for (int[] a : List.of(monomial(core.p, 0), monomial(core.p, 64), monomial(core.p, core.p - 1))) {
            int[] inverse = new int[core.p];
            assertEquals(-1, TernaryInversion.of(a, inverse));
            assertArrayEquals(monomial(core.p, 0), school(a, inverse, 3));
        }
    }

    /** In degree 7 the modulus has factors of degrees 2 and 5, which leaves (3^2 - 1)(3^5 - 1) units. */
    @Test
    void tellsTheUnitsOfASmallRingFromTheRest() {
        int units = 0;
        for (int number = 0; number < 2187; number++) {
            int[] a = new int[7];
            for (int i = 0, rest = number; i < 7; i++, rest /= 3) {
                a[i] = rest % 3 - 1;
            }
            int[] inverse = new int[7];
            if (TernaryInversion.of(a, inverse) != 0) {
                assertArrayEquals(monomial(7, 0), school(a, inverse, 3));
                units++;
            }
        }
        assertEquals(8 * 242, units);
    }

    @Test
    void sortsEveryLength() {
        for (int length :
                IntStream.concat(IntStream.range(2, 70), IntStream.of(761, 857)).toArray()) {
            long[] values = random.longs(length, 0, 1L << 32).toArray();
            long[] expected = Arrays.stream(values).sorted().toArray();
            Sampling.sort(values);
            assertArrayEquals(expected, values);
        }
    }

    @ParameterizedTest
    @MethodSource("sets")
    void decodesWhatItEncodesAndAnyOtherStringWithinTheRadix(SntrupCore core) {
        int[] digits = random.ints(core.p, 0, core.q.value).toArray();
        byte[] bytes = new byte[core.general.size];
        core.general.encode(digits.clone(), bytes, 0);
        assertArrayEquals(digits, core.general.decodeVartime(bytes));
        Arrays.fill(bytes, (byte) -1);
        assertTrue(Arrays.stream(core.general.decodeVartime(bytes)).allMatch(d -> d >= 0 && d < core.q.value));
    }

    @ParameterizedTest
    @MethodSource("sets")
    void replacesAPlaintextOfAnotherWeight(SntrupCore core) {
        int[] standIn = IntStream.range(0, core.p).map(i -> i < core.w ? 1 : 0).toArray();
        assertArrayEquals(standIn, core.decrypt(new byte[core.rounded.size], any(core.p, 1), any(core.p, 1)));
    }

    private int[] any(int p, int bound) {
        return random.ints(p, -bound, bound + 1).toArray();
    }

    private static int[] monomial(int p, int degree) {
        return IntStream.range(0, p).map(i -> i == degree ? 1 : 0).toArray();
    }

    private static int[] school(int[] a, int[] b, int m) {
        int p = a.length;
        long[] sum = new long[2 * p];
        for (int i = 0; i < p; i++) {
            for (int j = 0; j < p; j++) {
                sum[i + j] += (long) a[i] * b[j];
            }
        }
        for (int i = 2 * p - 2; i >= p; i--) {
            sum[i - p] += sum[i];
            sum[i - p + 1] += sum[i];
        }
        return IntStream.range(0, p).map(i -> centre(sum[i], m)).toArray();
    }

    private static int centre(long x, int m) {
        return Math.floorMod(x + m / 2, m) - m / 2;
    }
}
