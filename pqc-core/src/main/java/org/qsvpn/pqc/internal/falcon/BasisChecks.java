package org.qsvpn.pqc.internal.falcon;

import static org.qsvpn.pqc.internal.falcon.ModQ.Q;

import java.util.Arrays;
import org.qsvpn.pqc.internal.ConstantTime;
import org.qsvpn.pqc.internal.Declassified;
import org.qsvpn.pqc.internal.Sensitive;

/** The conditions on a private key (Algorithm 5), which key generation and parsing share, and their scratch space. */
final class BasisChecks {
    /** 1.17^2 q, the bound on the squared Gram-Schmidt norm. */
    private static final double SQUARED_NORM_BOUND = 16_822.4121;

    private static final String REJECTION = "a rejection decision: the candidate or key is dropped whole";

    /** Scratch space, which the solver borrows between checks. */
    final FourierBasis fourier;

    /** Likewise. */
    @Sensitive
    final int[] residues;

    private final FalconKernel kernel;
    private final SecretBasis basis;

    BasisChecks(FalconKernel kernel, SecretBasis basis) {
        this.kernel = kernel;
        this.basis = basis;
        fourier = new FourierBasis(basis.parameters);
        residues = new int[basis.parameters.n];
    }

    /** Line 9: tells whether both (g, -f) and the part of (G, -F) that is orthogonal to it are short. */
    boolean isShort() {
        return firstRowIsShort() && secondRowIsShort();
    }

    @Declassified(REJECTION)
    private boolean firstRowIsShort() {
        int squaredNorm = 0;
        for (int j = 0; j < basis.f.length; j++) {
            squaredNorm += basis.f[j] * basis.f[j] + basis.g[j] * basis.g[j];
        }
        return Verdict.isSet(Doubles.withinMask(squaredNorm, SQUARED_NORM_BOUND));
    }

    /** By Parseval, the squared norm of (q f*, q g*) / (f f* + g g*) is the mean of q^2 / (f f* + g g*) at the roots. */
    @Declassified(REJECTION)
    private boolean secondRowIsShort() {
        Fft.forward(kernel, basis.f, fourier.f);
        Fft.forward(kernel, basis.g, fourier.g);
        int size = basis.parameters.n / 2;
        double sum = 0;
        for (int j = 0; j < size; j++) {
            sum += fourier.inverseFirstRowNorm(j);
        }
        return Verdict.isSet(Doubles.withinMask(sum * ((double) Q * Q / size), SQUARED_NORM_BOUND));
    }

    /** Line 7: tells whether f is invertible modulo q. */
    @Declassified(REJECTION)
    boolean isInvertible() {
        transform(basis.f, residues);
        int anyZero = 0;
        for (int value : residues) {
            anyZero |= ConstantTime.zeroMask(ModQ.center(value));
        }
        return Verdict.isSet(~anyZero);
    }

    /** Returns the public key of an invertible f. */
    PublicPolynomial publicKey() {
        return new PublicPolynomial(basis.parameters, quotient(), null);
    }

    @Declassified("h = g/f mod q is the public key")
    private int[] quotient() {
        transform(basis.f, residues);
        for (int j = 0; j < residues.length; j++) {
            residues[j] = ModQ.inverse(residues[j]);
        }
        int[] hHat = ModQ.pack(residues);
        transform(basis.g, residues);
        ModQ.multiplyPacked(hHat, residues);
        return hHat;
    }

    /** Sets G = Fh mod q (3.11.5), and tells whether it is in range. */
    @Declassified(REJECTION)
    boolean recoverBigG(PublicPolynomial publicKey) {
        widen(basis.bigF, residues);
        publicKey.multiply(kernel, residues);
        int excess = 0;
        for (int j = 0; j < residues.length; j++) {
            int coefficient = ModQ.center(residues[j]);
            excess |= (Byte.MAX_VALUE - coefficient) | (Byte.MAX_VALUE + coefficient);
            basis.bigG[j] = (byte) coefficient;
        }
        return Verdict.isSet(~excess >> 31);
    }

    /**
     * Tells whether fG - gF = q over the integers. An integer polynomial that is not zero reaches magnitude 1 at some
     * root. The values here are below 2^33, so their rounding errors are far below the margin of 1/2.
     */
    @Declassified(REJECTION)
    boolean solvesNtruEquation() {
        fourier.transform(kernel, basis);
        ComplexArray f = fourier.f;
        ComplexArray g = fourier.g;
        ComplexArray bigF = fourier.bigF;
        ComplexArray bigG = fourier.bigG;
        int solves = -1;
        for (int j = 0; j < f.re.length; j++) {
            double re =
                    (f.re[j] * bigG.re[j] - f.im[j] * bigG.im[j]) - (g.re[j] * bigF.re[j] - g.im[j] * bigF.im[j]) - Q;
            double im = (f.re[j] * bigG.im[j] + f.im[j] * bigG.re[j]) - (g.re[j] * bigF.im[j] + g.im[j] * bigF.re[j]);
            solves &= Doubles.withinMask(re * re + im * im, 0.25);
        }
        return Verdict.isSet(solves);
    }

    void wipe() {
        fourier.wipe();
        Arrays.fill(residues, 0);
    }

    private void transform(byte[] polynomial, int[] out) {
        widen(polynomial, out);
        kernel.ntt(out);
    }

    private static void widen(byte[] polynomial, int[] out) {
        for (int j = 0; j < out.length; j++) {
            out[j] = polynomial[j];
        }
    }
}
