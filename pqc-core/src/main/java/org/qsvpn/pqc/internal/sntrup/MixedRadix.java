package org.qsvpn.pqc.internal.sntrup;

import java.util.Arrays;
import org.qsvpn.pqc.internal.kem.Wipe;

/**
 * Encode and Decode, for digits of one radix. Neighbours are joined, pass after pass, and a pair's low bytes leave until
 * its radix is below 2^14. The last digit left is written whole. The radixes never depend on the digits.
 */
final class MixedRadix {
    private static final int LIMIT = 1 << 14;

    /** By pass and digit. */
    private final int[][] radixes;

    /** By pass and pair: where its low bytes start. One more entry gives the end. */
    private final int[][] starts;

    private final int lastStart;
    final int size;

    MixedRadix(int count, int radix) {
        int passes = Integer.SIZE - Integer.numberOfLeadingZeros(count - 1);
        radixes = new int[passes + 1][];
        starts = new int[passes][];
        radixes[0] = new int[count];
        Arrays.fill(radixes[0], radix);
        int at = 0;
        for (int pass = 0; pass < passes; pass++) {
            int[] now = radixes[pass];
            int[] next = new int[(now.length + 1) / 2];
            next[next.length - 1] = now[now.length - 1];
            starts[pass] = new int[now.length / 2 + 1];
            for (int pair = 0; pair < now.length / 2; pair++) {
                starts[pass][pair] = at;
                for (next[pair] = now[2 * pair] * now[2 * pair + 1]; next[pair] >= LIMIT; at++) {
                    next[pair] = (next[pair] + 255) / 256;
                }
            }
            starts[pass][now.length / 2] = at;
            radixes[pass + 1] = next;
        }
        lastStart = at;
        size = at + (radixes[passes][0] > 256 ? 2 : 1);
    }

    /** Writes the digits, which may be secret, and wipes them. */
    void encode(int[] digits, byte[] out, int offset) {
        for (int pass = 0; pass < starts.length; pass++) {
            int[] radix = radixes[pass];
            int[] start = starts[pass];
            for (int pair = 0; pair < radix.length / 2; pair++) {
                int joined = digits[2 * pair] + radix[2 * pair] * digits[2 * pair + 1];
                digits[pair] = writeLow(joined, out, offset + start[pair], offset + start[pair + 1]);
            }
            if (radix.length % 2 == 1) {
                digits[radix.length / 2] = digits[radix.length - 1];
            }
        }
        writeLow(digits[0], out, offset + lastStart, offset + size);
        Wipe.all(digits);
    }

    /** Reads the first {@code size} bytes. Every string gives digits within their radix. */
    int[] decodeVartime(byte[] in) {
        int[] digits = new int[radixes[0].length];
        digits[0] = readLow(0, in, lastStart, size) % radixes[starts.length][0];
        for (int pass = starts.length - 1; pass >= 0; pass--) {
            int[] radix = radixes[pass];
            int[] start = starts[pass];
            if (radix.length % 2 == 1) {
                digits[radix.length - 1] = digits[radix.length / 2];
            }
            for (int pair = radix.length / 2 - 1; pair >= 0; pair--) {
                int joined = readLow(digits[pair], in, start[pair], start[pair + 1]);
                digits[2 * pair] = joined % radix[2 * pair];
                digits[2 * pair + 1] = joined / radix[2 * pair] % radix[2 * pair + 1];
            }
        }
        return digits;
    }

    private static int writeLow(int value, byte[] out, int from, int to) {
        for (int at = from; at < to; at++) {
            out[at] = (byte) value;
            value >>= 8;
        }
        return value;
    }

    private static int readLow(int high, byte[] in, int from, int to) {
        for (int at = to - 1; at >= from; at--) {
            high = (high << 8) | (in[at] & 0xFF);
        }
        return high;
    }
}
