package org.qsvpn.pqc.internal.falcon;

/**
 * The FFT over x^n + 1 (3.5), in place, as layers of merges or splits. On the coefficient side, coefficient j below
 * size = n/2 is the real part of the value at {@link #slot}, and coefficient size + j is its imaginary part.
 */
final class Fft {
    private static final short[] REVERSED = new short[FftRoots.MAX_SIZE];

    static {
        for (int j = 1; j < REVERSED.length; j++) {
            REVERSED[j] = (short) ((REVERSED[j >> 1] >> 1) + (j & 1) * (FftRoots.MAX_SIZE / 2));
        }
    }

    private Fft() {}

    /** Returns j with its log2(size) bits reversed. */
    static int slot(int j, int size) {
        return REVERSED[j] >> (Integer.numberOfLeadingZeros(size) - Integer.numberOfLeadingZeros(FftRoots.MAX_SIZE));
    }

    /** Sets the first values of {@code out} to the transform of a small polynomial. */
    static void forward(FalconKernel kernel, byte[] coefficients, ComplexArray out) {
        int size = coefficients.length / 2;
        for (int j = 0; j < size; j++) {
            out.re[slot(j, size)] = coefficients[j];
            out.im[slot(j, size)] = coefficients[size + j];
        }
        forward(kernel, out, 0, size);
    }

    /** Turns the coefficients in [at, at + size) into values. */
    static void forward(FalconKernel kernel, ComplexArray a, int at, int size) {
        for (int half = 1; half < size; half *= 2) {
            for (int block = at; block < at + size; block += 2 * half) {
                kernel.mergeFft(a, block, block, half);
            }
        }
    }

    /** Turns the values in [at, at + size) into coefficients. */
    static void inverse(FalconKernel kernel, ComplexArray a, int at, int size) {
        for (int half = size / 2; half > 0; half /= 2) {
            for (int block = at; block < at + size; block += 2 * half) {
                kernel.splitFft(a, block, block, half);
            }
        }
    }
}
