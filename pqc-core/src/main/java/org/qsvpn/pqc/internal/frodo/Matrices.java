package org.qsvpn.pqc.internal.frodo;

import static org.qsvpn.pqc.internal.frodo.FrodoParameters.N_BAR;
import static org.qsvpn.pqc.internal.frodo.MatrixA.BAND;

import org.qsvpn.pqc.internal.kem.Wipe;

/**
 * Products modulo 2^16, and packing. A flat matrix lies row after row. Each inner loop uses one index for all its arrays
 * and one width for all its numbers, which is what lets C2 vectorise it.
 */
final class Matrices {
    private Matrices() {}

    /** Adds A S to the n by 8 matrix {@code sum}, given the transpose of S. */
    static void addAS(int n, MatrixA a, short[] sT, short[] sum) {
        int[][] even = new int[N_BAR][n / 2];
        int[][] odd = new int[N_BAR][n / 2];
        for (int k = 0; k < N_BAR; k++) {
            for (int j = 0; j < n / 2; j++) {
                even[k][j] = sT[k * n + 2 * j];
                odd[k][j] = sT[k * n + 2 * j + 1];
            }
        }
        int[] pairs = new int[n / 2];
        for (int first = 0; first < n; first += BAND) {
            a.expand(first);
            for (int row = 0; row < BAND; row++) {
                a.readPairs(row, pairs);
                for (int k = 0; k < N_BAR; k++) {
                    int at = (first + row) * N_BAR + k;
                    sum[at] = (short) (sum[at] + dot(pairs, even[k], odd[k]));
                }
            }
        }
        Wipe.all(even);
        Wipe.all(odd);
    }

    /** C2 sums ints but not shorts. A pair's high entry cannot reach the low 16 bits of the first product. */
    private static int dot(int[] pairs, int[] even, int[] odd) {
        int sum = 0;
        for (int j = 0; j < pairs.length; j++) {
            sum += pairs[j] * even[j] + (pairs[j] >> 16) * odd[j];
        }
        return sum;
    }

    /** Adds S times (A | B) to {@code sum}, whose 8 rows have n + 8 entries. S is 8 by n, and B is n by 8. */
    static void addSAB(int n, short[] s, MatrixA a, short[] b, short[][] sum) {
        short[][] rows = new short[BAND][n + N_BAR];
        for (int first = 0; first < n; first += BAND) {
            a.expand(first);
            for (int row = 0; row < BAND; row++) {
                a.readRow(row, rows[row]);
                System.arraycopy(b, (first + row) * N_BAR, rows[row], n, N_BAR);
            }
            for (int k = 0; k < N_BAR; k++) {
                addFourRows(sum[k], s, k * n + first, rows, 0);
                addFourRows(sum[k], s, k * n + first + 4, rows, 4);
            }
        }
    }

    private static void addFourRows(short[] sum, short[] factors, int at, short[][] rows, int row) {
        short s0 = factors[at];
        short s1 = factors[at + 1];
        short s2 = factors[at + 2];
        short s3 = factors[at + 3];
        short[] a0 = rows[row];
        short[] a1 = rows[row + 1];
        short[] a2 = rows[row + 2];
        short[] a3 = rows[row + 3];
        for (int j = 0; j < sum.length; j++) {
            sum[j] = (short) (sum[j] + s0 * a0[j] + s1 * a1[j] + s2 * a2[j] + s3 * a3[j]);
        }
    }

    /** Pack: writes the low {@code bits} bits of a multiple of 8 entries, the highest bit first. */
    static void pack(short[] entries, int from, int count, int bits, byte[] out, int at) {
        int held = 0;
        int heldBits = 0;
        for (int i = from; i < from + count; i++) {
            held = (held << bits) | (entries[i] & ((1 << bits) - 1));
            // An entry has 15 or 16 bits, so it completes one byte or two.
            heldBits += bits - 8;
            out[at++] = (byte) (held >> heldBits);
            if (heldBits >= 8) {
                heldBits -= 8;
                out[at++] = (byte) (held >> heldBits);
            }
        }
    }

    /** Unpack: the inverse of {@link #pack}. */
    static short[] unpack(byte[] in, int at, int count, int bits) {
        short[] entries = new short[count];
        int held = 0;
        int heldBits = 0;
        for (int i = 0; i < count; i++) {
            held = (held << 8) | (in[at++] & 0xFF);
            heldBits += 8 - bits;
            if (heldBits < 0) {
                held = (held << 8) | (in[at++] & 0xFF);
                heldBits += 8;
            }
            entries[i] = (short) ((held >> heldBits) & ((1 << bits) - 1));
        }
        return entries;
    }
}
