package org.qsvpn.pqc.internal.hqc;

import static org.qsvpn.pqc.internal.ConstantTime.lessMask;
import static org.qsvpn.pqc.internal.ConstantTime.select;

import java.util.Arrays;
import org.qsvpn.pqc.internal.kem.Wipe;

/** The inner code: each symbol becomes some copies of a first-order Reed-Muller codeword, which fills two words. */
final class ReedMuller {
    static final int BITS = 128;

    /** Bit j of entry i is bit i of j. */
    private static final long[] COORDINATES = {
        0xAAAAAAAAAAAAAAAAL,
        0xCCCCCCCCCCCCCCCCL,
        0xF0F0F0F0F0F0F0F0L,
        0xFF00FF00FF00FF00L,
        0xFFFF0000FFFF0000L,
        0xFFFFFFFF00000000L
    };

    private ReedMuller() {}

    /** Adds the encoding of the symbols to the start of {@code vector}. */
    static void addEncoding(int[] symbols, int copies, long[] vector) {
        int at = 0;
        for (int symbol : symbols) {
            long low = bitMask(symbol, 7);
            for (int i = 0; i < COORDINATES.length; i++) {
                low ^= COORDINATES[i] & bitMask(symbol, i);
            }
            long high = low ^ bitMask(symbol, 6);
            for (int copy = 0; copy < copies; copy++) {
                vector[at++] ^= low;
                vector[at++] ^= high;
            }
        }
    }

    /** Returns the {@code count} symbols whose encoding is nearest to the start of {@code vector}. */
    static int[] decode(long[] vector, int copies, int count) {
        int[] symbols = new int[count];
        int[] votes = new int[BITS];
        for (int i = 0; i < count; i++) {
            // Each copy votes +1 for a zero and -1 for a one.
            Arrays.fill(votes, copies);
            for (int word = 0; word < 2 * copies; word++) {
                long bits = vector[2 * copies * i + word];
                int half = Long.SIZE * (word & 1);
                for (int j = 0; j < Long.SIZE; j++) {
                    votes[half + j] -= 2 * ((int) (bits >>> j) & 1);
                }
            }
            hadamardTransform(votes);
            symbols[i] = strongest(votes);
        }
        Wipe.all(votes);
        return symbols;
    }

    /** Entry a becomes the agreements less the disagreements with the codeword of a. */
    private static void hadamardTransform(int[] votes) {
        for (int span = 1; span < BITS; span *= 2) {
            for (int pair = 0; pair < BITS / 2; pair++) {
                int j = pair + (pair & -span);
                int left = votes[j];
                int right = votes[j + span];
                votes[j] = left + right;
                votes[j + span] = left - right;
            }
        }
    }

    /** A negative score is as strong a match for the complement, which is the codeword with the top bit set. */
    private static int strongest(int[] scores) {
        int best = 0;
        for (int a = 0; a < BITS; a++) {
            int negative = scores[a] >> 31;
            int magnitude = (scores[a] ^ negative) - negative;
            int candidate = (magnitude << 8) | (negative & 0x80) | a;
            best = select(lessMask(best, candidate), candidate, best);
        }
        return best & 0xFF;
    }

    private static long bitMask(int symbol, int bit) {
        return -((symbol >> bit) & 1);
    }
}
