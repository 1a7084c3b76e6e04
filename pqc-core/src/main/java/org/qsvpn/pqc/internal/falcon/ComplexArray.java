package org.qsvpn.pqc.internal.falcon;

import java.util.Arrays;
import org.qsvpn.pqc.internal.Sensitive;

/**
 * Secret complex numbers. A real polynomial of 2m coefficients is a run of m of them: its values at
 * exp(i pi (4j + 1) / 2m), in the order of j. Opposite roots are then m/2 apart, so no operation has to shuffle.
 */
final class ComplexArray {
    @Sensitive
    final double[] re;

    @Sensitive
    final double[] im;

    ComplexArray(int length) {
        re = new double[length];
        im = new double[length];
    }

    /** Returns the squared magnitude of value j. */
    double squaredMagnitude(int j) {
        return re[j] * re[j] + im[j] * im[j];
    }

    void wipe() {
        Arrays.fill(re, 0);
        Arrays.fill(im, 0);
    }
}
