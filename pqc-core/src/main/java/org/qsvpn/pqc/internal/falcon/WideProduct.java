package org.qsvpn.pqc.internal.falcon;

import static org.qsvpn.pqc.internal.falcon.WidePolynomial.LIMB_BITS;
import static org.qsvpn.pqc.internal.falcon.WidePolynomial.LIMB_MASK;

import java.util.Arrays;
import org.qsvpn.pqc.internal.Sensitive;
import org.qsvpn.pqc.internal.falcon.WidePolynomial.Part;

/**
 * The schoolbook product of two wide polynomials, held as column sums until it is added to a third. Degree times width is
 * about the same at every level of the tower, a few hundred limbs, so nothing cleverer pays.
 *
 * <p>A column sums at most 512 products of 24-bit limbs, or 128 products of a 24-bit limb and a 31-bit quotient, and stays
 * within a long.
 */
final class WideProduct {
    @Sensitive
    private final long[] sums;

    /** The second factor, each coefficient padded to the product's columns, so that one loop runs over all of it. */
    @Sensitive
    private final int[] padded;

    private int degree;
    private int columns;

    /** Makes room for products whose degree times columns is at most {@code capacity}. */
    WideProduct(int capacity) {
        sums = new long[capacity];
        padded = new int[capacity];
    }

    /** Sets this to the product of two parts of one degree. That of two odd parts gains a factor x, as x x is even. */
    WideProduct of(WidePolynomial a, Part aPart, WidePolynomial b, Part bPart) {
        int power = aPart.first * bPart.first;
        degree = a.degree / aPart.step;
        columns = a.width + b.width - 1;
        int length = degree * columns;
        Arrays.fill(sums, 0, length, 0);
        Arrays.fill(padded, 0, length, 0);
        for (int j = 0; j < degree; j++) {
            System.arraycopy(b.limbs, bPart.start(b, j), padded, j * columns, b.width);
        }
        for (int j = 0; j < degree; j++) {
            int shift = (j + power) * columns;
            for (int i = 0; i < a.width; i++) {
                // The i limbs that each run leaves out are padding. What passes x^degree comes round negated.
                long factor = a.limbs[aPart.start(a, j) + i];
                accumulate(shift + i, 0, length - shift - i, factor);
                accumulate(i, length - shift, shift - i, -factor);
            }
        }
        return this;
    }

    private void accumulate(int to, int from, int count, long factor) {
        for (int i = 0; i < count; i++) {
            sums[to + i] += factor * padded[from + i];
        }
    }

    /** Adds sign times 2^scale times this product to a part of {@code target}, for a sign of 1 or -1. */
    void addTo(WidePolynomial target, Part part, int sign, int scale) {
        int skipped = scale / LIMB_BITS;
        long weight = (long) sign << (scale - skipped * LIMB_BITS);
        int top = target.width - 1 - skipped;
        int[] limbs = target.limbs;
        for (int j = 0; j < degree; j++) {
            int start = part.start(target, j) + skipped;
            // Two carries: the product is cut into limbs first, as a whole column times the weight would overflow.
            long product = 0;
            long total = 0;
            for (int i = 0; i < top; i++) {
                product += column(j, i);
                total += limbs[start + i] + (product & LIMB_MASK) * weight;
                limbs[start + i] = (int) total & LIMB_MASK;
                product >>= LIMB_BITS;
                total >>= LIMB_BITS;
            }
            product += column(j, top) + (column(j, top + 1) << LIMB_BITS);
            limbs[start + top] += (int) (total + product * weight);
        }
    }

    private long column(int j, int i) {
        return i < columns ? sums[j * columns + i] : 0;
    }

    void wipe() {
        Arrays.fill(sums, 0);
        Arrays.fill(padded, 0);
    }
}
