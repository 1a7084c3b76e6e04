package org.qsvpn.pqc.internal.falcon;

import org.qsvpn.pqc.internal.Declassified;

/** Room for f, g, F and G in the Fourier domain. */
final class FourierBasis {
    final ComplexArray f;
    final ComplexArray g;
    final ComplexArray bigF;
    final ComplexArray bigG;

    FourierBasis(FalconParameters parameters) {
        f = new ComplexArray(parameters.n / 2);
        g = new ComplexArray(parameters.n / 2);
        bigF = new ComplexArray(parameters.n / 2);
        bigG = new ComplexArray(parameters.n / 2);
    }

    /** Sets all four to the transforms of {@code basis}. */
    void transform(FalconKernel kernel, SecretBasis basis) {
        Fft.forward(kernel, basis.f, f);
        Fft.forward(kernel, basis.g, g);
        Fft.forward(kernel, basis.bigF, bigF);
        Fft.forward(kernel, basis.bigG, bigG);
    }

    /** Returns f f* + g g* at root j, where it is real. */
    double firstRowNorm(int j) {
        return f.squaredMagnitude(j) + g.squaredMagnitude(j);
    }

    /** Returns the real part of F f* + G g* at root j. */
    double rowProductRe(int j) {
        return (bigF.re[j] * f.re[j] + bigF.im[j] * f.im[j]) + (bigG.re[j] * g.re[j] + bigG.im[j] * g.im[j]);
    }

    /** Returns the imaginary part of F f* + G g* at root j. */
    double rowProductIm(int j) {
        return (bigF.im[j] * f.re[j] - bigF.re[j] * f.im[j]) + (bigG.im[j] * g.re[j] - bigG.re[j] * g.im[j]);
    }

    /** Returns 1 / (f f* + g g*) at root j. */
    @Declassified(
            value = "a floating-point division of secrets, in key generation and parsing only",
            scope = Declassified.Scope.BODY)
    double inverseFirstRowNorm(int j) {
        return 1 / firstRowNorm(j);
    }

    void wipe() {
        f.wipe();
        g.wipe();
        bigF.wipe();
        bigG.wipe();
    }
}
