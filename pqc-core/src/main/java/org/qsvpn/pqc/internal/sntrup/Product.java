package org.qsvpn.pqc.internal.sntrup;

import java.util.Arrays;
import org.qsvpn.pqc.internal.kem.Wipe;

/**
 * Products modulo x^p - x - 1. The ring has no NTT, and at this size a schoolbook product that C2 vectorises beats one
 * modulo a larger prime. The inner loop therefore has one index for all its arrays, which are shifted beforehand.
 */
final class Product {
    private static final int ROWS = 8;
    private static final int DIGIT_BITS = 6;

    private Product() {}

    /** Multiplies polynomials of at most 1,024 coefficients, with magnitudes below 2^12 in a and up to 64 in b. */
    static int[] ofSmall(int[] a, int[] b, Modulus modulus) {
        return modulus.scale(overIntegers(a, b), 1);
    }

    /** Multiplies two polynomials with magnitudes below 2^12. b goes in two halves, or the sums would overflow. */
    static int[] of(int[] a, int[] b, Modulus modulus) {
        int[] low = new int[b.length];
        int[] high = new int[b.length];
        for (int i = 0; i < b.length; i++) {
            low[i] = b[i] & ((1 << DIGIT_BITS) - 1);
            high[i] = b[i] >> DIGIT_BITS;
        }
        int[] product = overIntegers(a, low);
        int[] upper = overIntegers(a, high);
        for (int i = 0; i < product.length; i++) {
            product[i] = modulus.centre(product[i] + ((long) upper[i] << DIGIT_BITS));
        }
        Wipe.all(low, high, upper);
        return product;
    }

    /** Each result is a sum of fewer than 3 * 2^10 terms, each up to 2^18. */
    private static int[] overIntegers(int[] a, int[] b) {
        int p = a.length;
        int[][] shifted = new int[ROWS][p + ROWS];
        for (int row = 0; row < ROWS; row++) {
            System.arraycopy(a, 0, shifted[row], row, p);
        }
        int[] factors = Arrays.copyOf(b, p + ROWS);
        int[] whole = new int[2 * p + ROWS];
        int[] window = new int[p + ROWS];
        for (int at = 0; at < p; at += ROWS) {
            addFourRows(window, shifted, 0, factors, at);
            addFourRows(window, shifted, 4, factors, at + 4);
            // The lowest sums are now complete, and the others move down. After the last rows, all are complete.
            System.arraycopy(window, 0, whole, at, at + ROWS < p ? ROWS : window.length);
            System.arraycopy(window, ROWS, window, 0, p);
            Arrays.fill(window, p, window.length, 0);
        }
        int[] product = new int[p];
        int carried = 0;
        for (int i = 0; i < p; i++) {
            // x^(p + i) is x^(i + 1) + x^i.
            product[i] = whole[i] + whole[p + i] + carried;
            carried = whole[p + i];
        }
        Wipe.all(shifted);
        Wipe.all(factors, whole, window);
        return product;
    }

    private static void addFourRows(int[] sum, int[][] rows, int row, int[] factors, int at) {
        int b0 = factors[at];
        int b1 = factors[at + 1];
        int b2 = factors[at + 2];
        int b3 = factors[at + 3];
        int[] a0 = rows[row];
        int[] a1 = rows[row + 1];
        int[] a2 = rows[row + 2];
        int[] a3 = rows[row + 3];
        for (int i = 0; i < sum.length; i++) {
            sum[i] += b0 * a0[i] + b1 * a1[i] + b2 * a2[i] + b3 * a3[i];
        }
    }
}
