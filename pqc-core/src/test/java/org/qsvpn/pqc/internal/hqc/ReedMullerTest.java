package org.qsvpn.pqc.internal.hqc;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReedMullerTest {
    private static final int[] SYMBOLS = IntStream.range(0, 256).toArray();

    private final SplittableRandom random = new SplittableRandom(1);

    @ParameterizedTest
    @ValueSource(ints = {3, 5})
    void encodesEverySymbolAsDefined(int copies) {
        long[] vector = new long[256 * 2 * copies];
        ReedMuller.addEncoding(SYMBOLS, copies, vector);
        int length = 128 * copies;
        for (int symbol : SYMBOLS) {
            assertEquals(codeword(symbol, copies), BitSet.valueOf(vector).get(symbol * length, (symbol + 1) * length));
        }
        assertArrayEquals(SYMBOLS, ReedMuller.decode(vector, copies, 256));
    }

    /** The worst errors all lead towards one other codeword, which is 64 bits away in each copy. */
    @ParameterizedTest
    @ValueSource(ints = {3, 5})
    void correctsUpToHalfTheDistanceAndNoFurther(int copies) {
        for (int symbol : SYMBOLS) {
            int other = symbol ^ random.nextInt(1, 128);
            assertEquals(symbol, decode(towards(symbol, other, 32 * copies - 1, copies), copies));
            assertEquals(other, decode(towards(symbol, other, 32 * copies + 1, copies), copies));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 5})
    void findsANearestCodewordToNoise(int copies) {
        List<BitSet> code =
                IntStream.of(SYMBOLS).mapToObj(s -> codeword(s, copies)).toList();
        for (int trial = 0; trial < 200; trial++) {
            BitSet noise = BitSet.valueOf(random.longs(2L * copies).toArray());
            int least = code.stream()
                    .mapToInt(word -> difference(word, noise).cardinality())
                    .min()
                    .orElseThrow();
            assertEquals(
                    least, difference(code.get(decode(noise, copies)), noise).cardinality());
        }
    }

    private static BitSet codeword(int symbol, int copies) {
        BitSet word = new BitSet();
        for (int j = 0; j < 128 * copies; j++) {
            word.set(j, (symbol / 128 + Integer.bitCount(symbol & (j % 128))) % 2 == 1);
        }
        return word;
    }

    private static BitSet towards(int symbol, int other, int errors, int copies) {
        BitSet word = codeword(symbol, copies);
        difference(word, codeword(other, copies)).stream().limit(errors).forEach(word::flip);
        return word;
    }

    private static BitSet difference(BitSet a, BitSet b) {
        BitSet difference = (BitSet) a.clone();
        difference.xor(b);
        return difference;
    }

    private static int decode(BitSet word, int copies) {
        return ReedMuller.decode(Arrays.copyOf(word.toLongArray(), 2 * copies), copies, 1)[0];
    }
}
