package org.qsvpn.pqc.internal.falcon;

import org.qsvpn.pqc.internal.Sensitive;

/**
 * A view of a polynomial whose coefficients are secret integers of one public width. Each is little-endian in limbs of 24
 * bits, of which the top one is signed and takes whatever is left, modulo 2^32.
 */
final class WidePolynomial {
    /** A choice of coefficients, read as a polynomial of their own. */
    enum Part {
        WHOLE(0, 1),
        EVEN(0, 2),
        ODD(1, 2);

        final int first;
        final int step;

        Part(int first, int step) {
            this.first = first;
            this.step = step;
        }

        /** Returns where this part's coefficient j starts in the limbs of a. */
        int start(WidePolynomial a, int j) {
            return a.start(first + j * step);
        }
    }

    static final int LIMB_BITS = 24;
    static final int LIMB_MASK = (1 << LIMB_BITS) - 1;

    @Sensitive
    final int[] limbs;

    /** The number of coefficients: the polynomial is taken modulo x^degree + 1. */
    final int degree;

    /** The limbs of each coefficient. */
    final int width;

    private final int offset;

    WidePolynomial(int[] limbs, int offset, int degree, int width) {

        this.limbs = limbs;
        this.offset = offset;
        this.degree = degree;
        this.width = width;
    }

    static int limbsFor(int bits) {
        return (bits + LIMB_BITS - 1) / LIMB_BITS;
    }

    /** Returns where in {@link #limbs} coefficient j starts. */
    int start(int j) {
        return offset + j * width;
    }

    /** Returns 32 bits of coefficient j, from {@code bit} upwards. That bit lies within the limbs. */
    int bits(int j, int bit) {
        int limb = bit / LIMB_BITS;
        long window = 0;
        for (int i = Math.min(limb + 2, width - 1); i >= limb; i--) {
            window = (window << LIMB_BITS) + limbs[start(j) + i];
        }
        return (int) (window >> (bit - limb * LIMB_BITS));
    }

    /** Sets each coefficient to the low {@code bits} of the source's, read as two's complement. They must fit. */
    void setToLowBits(WidePolynomial source, int bits) {
        int signLimb = (bits - 1) / LIMB_BITS;
        int spare = Integer.SIZE - (bits - signLimb * LIMB_BITS);
        for (int j = 0; j < degree; j++) {
            System.arraycopy(source.limbs, source.start(j), limbs, start(j), signLimb);
            int rest = source.limbs[source.start(j) + signLimb] << spare >> spare;
            for (int i = signLimb; i < width - 1; i++, rest >>= LIMB_BITS) {
                limbs[start(j) + i] = rest & LIMB_MASK;
            }
            limbs[start(j) + width - 1] = rest;
        }
    }
}
