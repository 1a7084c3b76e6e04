package org.qsvpn.pqc.internal.falcon;

import java.math.BigInteger;

/** The roots of unity of the FFT, each part being the nearest double. Entry half + j is exp(i pi (4j + 1) / (4 half)). */
final class FftRoots {
    /** The most complex values that a polynomial has. Angles are multiples of pi / (2 MAX_SIZE). */
    static final int MAX_SIZE = 512;

    static final double[] RE = new double[MAX_SIZE];
    static final double[] IM = new double[MAX_SIZE];

    private static final int FRACTION_BITS = 128;

    static {
        double[] cosines = quarterWave();
        for (int half = 1; half < MAX_SIZE; half *= 2) {
            for (int j = 0; j < half; j++) {
                int angle = (4 * j + 1) * (MAX_SIZE / 2 / half);
                RE[half + j] = angle < MAX_SIZE ? cosines[angle] : -cosines[2 * MAX_SIZE - angle];
                IM[half + j] = cosines[Math.abs(MAX_SIZE - angle)];
            }
        }
    }

    private FftRoots() {}

    /**
     * Returns cos(k pi / 1024) for k below 512, by Chebyshev's recurrence in fixed point, which loses under 20 bits.
     * StrictMath.cos can be one unit off, and that would change signatures.
     */
    private static double[] quarterWave() {
        BigInteger first = new BigInteger("ffffb10b10e80e953031437d7eccb9de", 16);
        double[] cosines = new double[MAX_SIZE];
        BigInteger current = BigInteger.ONE.shiftLeft(FRACTION_BITS);
        BigInteger next = first;
        for (int k = 0; k < MAX_SIZE; k++) {
            cosines[k] = current.doubleValue() * 0x1p-128;
            BigInteger afterNext =
                    next.multiply(first).shiftRight(FRACTION_BITS - 1).subtract(current);
            current = next;
            next = afterNext;
        }
        return cosines;
    }
}
