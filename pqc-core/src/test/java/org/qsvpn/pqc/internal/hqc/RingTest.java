package org.qsvpn.pqc.internal.hqc;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.BitSet;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.qsvpn.testing.SeededRandom;

class RingTest {
    private final SeededRandom random = new SeededRandom(1);

    /** The sizes lie on both sides of a power of two in words, where the shifter gains a step. */
    @ParameterizedTest
    @ValueSource(ints = {67, 127, 131, 251, 257, 509, 521, 1021})
    void rotatesByEveryDistance(int n) {
        for (int position = 0; position < n; position++) {
            assertProduct(n, position);
        }
    }

    @ParameterizedTest
    @EnumSource
    void multipliesAsTheSchoolbookDoes(HqcParameters p) {
        assertProduct(p.n, new SplittableRandom(2).ints(p.wr, 0, p.n).toArray());
        assertProduct(p.n, 0, 1, 63, 64, p.n % 64, p.n - 65, p.n - 64, p.n - 63, p.n - 1);
    }

    @ParameterizedTest
    @EnumSource
    void setsExactlyTheSparsePositions(HqcParameters p) {
        int[] positions = {0, 31, 32, 63, 64, 4095, 4096, p.n - 1};
        assertArrayEquals(
                positions,
                BitSet.valueOf(new Ring(p.n).toDense(positions)).stream().toArray());
    }

    @ParameterizedTest
    @EnumSource
    void readsLowestBitFirstAndClearsThePadding(HqcParameters p) {
        byte[] bytes = random.bytes(3 + p.vectorSize());
        bytes[bytes.length - 1] = -1;
        BitSet expected = BitSet.valueOf(bytes).get(24, 24 + p.n);
        long[] dense = new Ring(p.n).read(bytes, 3, p.vectorSize());
        assertEquals(expected, BitSet.valueOf(dense));
        byte[] written = new byte[bytes.length];
        Ring.write(dense, written, 3, p.vectorSize());
        assertArrayEquals(expected.toByteArray(), Arrays.copyOfRange(written, 3, written.length));
    }

    private void assertProduct(int n, int... sparse) {
        Ring ring = new Ring(n);
        int size = (n + 7) / 8;
        long[] dense = ring.read(random.bytes(size), 0, size);
        long[] sum = ring.read(random.bytes(size), 0, size);
        BitSet expected = BitSet.valueOf(sum);
        BitSet.valueOf(dense).stream().forEach(i -> IntStream.of(sparse).forEach(j -> expected.flip((i + j) % n)));
        ring.addProduct(sum, dense, sparse);
        assertEquals(expected, BitSet.valueOf(sum));
    }
}
