package org.qsvpn.pqc.internal.hqc;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.qsvpn.pqc.internal.keccak.Keccak;

class SamplingTest {
    @ParameterizedTest
    @EnumSource
    void reducesExactlyOnBothSidesOfEveryMultiple(HqcParameters p) {
        for (int multiple = 0; multiple < 1 << 24; multiple += p.n) {
            int last = Math.min(multiple + p.n, 1 << 24) - 1;
            assertEquals(0, Sampling.remainder(multiple, p.n));
            assertEquals(last % p.n, Sampling.remainder(last, p.n));
        }
    }

    /** The last row drops far more candidates than are spare. */
    @ParameterizedTest
    @CsvSource({"17669, 66", "35851, 100", "57637, 131", "50, 45"})
    void keySamplerDropsLargeNumbersAndRepeats(int n, int weight) {
        int large = 0;
        int repeats = 0;
        for (int seed = 0; seed < 100; seed++) {
            Keccak plain = stream(seed);
            int[][] expected = new int[2][];
            for (int vector = 0; vector < 2; vector++) {
                Set<Integer> kept = new LinkedHashSet<>();
                while (kept.size() < weight) {
                    int candidate = (int) littleEndian(plain, 3);
                    if (candidate >= (1 << 24) / n * n) {
                        large++;
                    } else if (!kept.add(candidate % n)) {
                        repeats++;
                    }
                }
                expected[vector] = kept.stream().mapToInt(Integer::intValue).toArray();
            }
            assertArrayEquals(expected, Sampling.forKey(stream(seed), n, weight, 2));
            assertArrayEquals(expected[0], Sampling.forKey(stream(seed), n, weight, 1)[0]);
        }
        assertTrue(repeats > 0 && (large > 0 || n == 50), "both rejections were met");
    }

    @Test
    void keySamplerReadsAsFarWhateverItDrops() {
        for (int seed = 0; seed < 100; seed++) {
            Keccak used = stream(seed);
            Sampling.forKey(used, 17669, 66, 2);
            Keccak skipped = stream(seed);
            skipped.squeeze(3 * (2 * 66 + 40));
            assertEquals(skipped.squeezeLong(), used.squeezeLong());
        }
    }

    /** With nearly as many positions as there are places, most of them collide. */
    @Test
    void encryptionSamplerReplacesRepeatsByTheirIndex() {
        int n = 50;
        int weight = 45;
        for (int seed = 0; seed < 256; seed++) {
            Keccak plain = stream(seed);
            int[] expected = IntStream.range(0, weight)
                    .map(i -> i + (int) (littleEndian(plain, 4) * (n - i) / (1L << 32)))
                    .toArray();
            Set<Integer> later = new LinkedHashSet<>();
            for (int i = weight - 1; i >= 0; i--) {
                expected[i] = later.contains(expected[i]) ? i : expected[i];
                assertTrue(later.add(expected[i]) && expected[i] < n);
            }
            assertArrayEquals(expected, Sampling.forEncryption(stream(seed), n, weight));
        }
    }

    private static Keccak stream(int seed) {
        return Keccak.shake256().absorbByte(seed);
    }

    private static long littleEndian(Keccak stream, int size) {
        long number = 0;
        for (int i = 0; i < size; i++) {
            number += (long) stream.squeezeByte() << (8 * i);
        }
        return number;
    }
}
