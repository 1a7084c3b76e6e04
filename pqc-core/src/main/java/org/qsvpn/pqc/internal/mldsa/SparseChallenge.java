package org.qsvpn.pqc.internal.mldsa;

import static org.qsvpn.pqc.internal.mldsa.Field.N;

import java.util.Arrays;
import org.qsvpn.pqc.internal.Declassified;

/**
 * Multiplies s1 and s2 by the challenge c without a transform. As X^256 = -1, each of the tau terms of c s is 256
 * consecutive entries of the table (s, -s, s). The entries are raised by eta, so that they add as unsigned bytes.
 */
final class SparseChallenge {
    private final MlDsaParameters p;
    private final MlDsaKernel kernel;

    /** Where each term starts in a table. It has one entry to spare. */
    private final int[] windows;

    private final byte[] firstHalf = new byte[N];
    private final byte[] secondHalf = new byte[N];

    SparseChallenge(MlDsaParameters p, MlDsaKernel kernel) {
        this.p = p;
        this.kernel = kernel;
        this.windows = new int[p.tau + 1];
    }

    /** Returns the table of an s with coefficients in [-eta, eta]. */
    static byte[] table(int eta, int[] s) {
        byte[] table = new byte[3 * N];
        for (int i = 0; i < N; i++) {
            table[i] = (byte) (eta + s[i]);
            table[i + N] = (byte) (eta - s[i]);
            table[i + 2 * N] = (byte) (eta + s[i]);
        }
        return table;
    }

    /** Takes a new challenge. The term X^i s starts i entries before the last s, and -X^i s as many before -s. */
    void setVartime(int[] challenge) {
        int[] c = published(challenge);
        int count = 0;
        for (int i = 0; i < N; i++) {
            windows[count] = 2 * N - i - (c[i] & N);
            count += c[i] & 1;
        }
    }

    @Declassified(Sampling.WHY_CHALLENGE_IS_PUBLIC)
    private static int[] published(int[] c) {
        return c;
    }

    /** Sets {@code product} to c s. Half of the terms sum to at most 25 * 8 or 30 * 4, which fits a byte. */
    void multiply(byte[] table, int[] product) {
        kernel.sumWindows(table, windows, 0, p.tau >> 1, firstHalf);
        kernel.sumWindows(table, windows, p.tau >> 1, p.tau, secondHalf);
        for (int i = 0; i < N; i++) {
            product[i] = (firstHalf[i] & 0xFF) + (secondHalf[i] & 0xFF) - p.beta;
        }
    }

    void wipe() {
        Arrays.fill(firstHalf, (byte) 0);
        Arrays.fill(secondHalf, (byte) 0);
    }
}
