package org.qsvpn.pqc.internal.falcon;

import java.util.Arrays;
import org.qsvpn.pqc.internal.Declassified;
import org.qsvpn.pqc.internal.SecretFlow;
import org.qsvpn.pqc.internal.Sensitive;
import org.qsvpn.pqc.internal.keccak.Keccak;

/** A private key as signing needs it (Algorithm 4): the basis in the Fourier domain, and its tree. Threads may share it. */
@SecretFlow
public final class ExpandedKey {
    /** The size of the sampler's seed. */
    public static final int SEED_SIZE = 48;

    private static final int EXPAND_MICROS = 40;
    private static final int SIGN_MICROS = 150;
    private static final double INVERSE_Q = 1.0 / ModQ.Q;

    private final FalconParameters parameters;
    private final FourierBasis basis;
    private final FalconTree tree;

    /** Expands a basis that has passed its checks. */
    public ExpandedKey(SecretBasis secret) {
        FalconKernel kernel = FalconKernels.SWITCH.select(EXPAND_MICROS);
        parameters = secret.parameters;
        basis = new FourierBasis(parameters);
        basis.transform(kernel, secret);
        tree = new FalconTree(kernel, parameters, basis);
    }

    /** Algorithm 10, Sign, from the nonce and the message that was hashed with it. */
    public byte[] sign(SignatureFormat format, byte[] nonce, HashToPoint message, @Sensitive byte[] seed) {
        FalconKernel kernel = FalconKernels.SWITCH.select(SIGN_MICROS);
        int n = parameters.n;
        int[] c = new int[n];
        message.finishVartime(c);
        int[] s2 = new int[n];
        Keccak shake = Keccak.shake256().absorb(seed);
        ChaChaBytes random = new ChaChaBytes(kernel);
        // t0 is at n and t1 at 3n/2; what lies below is the sampler's.
        ComplexArray t = new ComplexArray(2 * n);
        FastFourierSampler sampler = new FastFourierSampler(kernel, tree, new SamplerZ(parameters.sigmaMin, random), t);
        try {
            while (true) {
                random.seed(shake);
                setTarget(kernel, c, t);
                sampler.ffSampling(FalconTree.ROOT, n / 2);
                toLatticePoint(kernel, t);
                byte[] signature = subtractIfShort(c, t, s2) ? format.encodeVartime(nonce, publish(s2)) : null;
                if (signature != null) {
                    return signature;
                }
            }
        } finally {
            shake.wipe();
            random.wipe();
            t.wipe();
            Arrays.fill(s2, 0);
        }
    }

    /** Zeroes the key. No thread may be signing. */
    public void wipe() {
        basis.wipe();
        tree.wipe();
    }

    /** Line 3: t = (c, 0) B^-1 = (-cF, cf) / q. */
    private void setTarget(FalconKernel kernel, int[] c, ComplexArray t) {
        int size = parameters.n / 2;
        for (int j = 0; j < size; j++) {
            t.re[Fft.slot(j, size)] = c[j];
            t.im[Fft.slot(j, size)] = c[size + j];
        }
        Fft.forward(kernel, t, 0, size);
        ComplexArray f = basis.f;
        ComplexArray bigF = basis.bigF;
        for (int j = 0; j < size; j++) {
            double cRe = t.re[j];
            double cIm = t.im[j];
            t.re[2 * size + j] = (cRe * bigF.re[j] - cIm * bigF.im[j]) * -INVERSE_Q;
            t.im[2 * size + j] = (cRe * bigF.im[j] + cIm * bigF.re[j]) * -INVERSE_Q;
            t.re[3 * size + j] = (cRe * f.re[j] - cIm * f.im[j]) * INVERSE_Q;
            t.im[3 * size + j] = (cRe * f.im[j] + cIm * f.re[j]) * INVERSE_Q;
        }
    }

    /** Writes the coefficients of z0 g + z1 G at 0, and of z0 f + z1 F at n/2. Then zB is (the first, -the second). */
    private void toLatticePoint(FalconKernel kernel, ComplexArray t) {
        int size = parameters.n / 2;
        combine(t, basis.g, basis.bigG, 0);
        combine(t, basis.f, basis.bigF, size);
        Fft.inverse(kernel, t, 0, size);
        Fft.inverse(kernel, t, size, size);
    }

    private static void combine(ComplexArray t, ComplexArray first, ComplexArray second, int to) {
        int size = first.re.length;
        for (int j = 0; j < size; j++) {
            double z0Re = t.re[2 * size + j];
            double z0Im = t.im[2 * size + j];
            double z1Re = t.re[3 * size + j];
            double z1Im = t.im[3 * size + j];
            t.re[to + j] = (z0Re * first.re[j] - z0Im * first.im[j]) + (z1Re * second.re[j] - z1Im * second.im[j]);
            t.im[to + j] = (z0Re * first.im[j] + z0Im * first.re[j]) + (z1Re * second.im[j] + z1Im * second.re[j]);
        }
    }

    /** Lines 7 to 9: computes s = (c, 0) - zB, keeps s2, and tells whether s is short enough. */
    @Declassified("a rejection decision: the attempt is dropped whole")
    private boolean subtractIfShort(int[] c, ComplexArray point, int[] s2) {
        int size = parameters.n / 2;
        long squaredNorm = 0;
        for (int j = 0; j < size; j++) {
            int slot = Fft.slot(j, size);
            s2[j] = Doubles.round(point.re[size + slot]);
            s2[size + j] = Doubles.round(point.im[size + slot]);
            squaredNorm += square(c[j] - Doubles.round(point.re[slot])) + square(s2[j]);
            squaredNorm += square(c[size + j] - Doubles.round(point.im[slot])) + square(s2[size + j]);
        }
        return Verdict.isSet((int) (~(parameters.normBound - squaredNorm) >> 63));
    }

    private static long square(int a) {
        return (long) a * a;
    }

    @Declassified("a short s2 is the signature, whose distribution does not depend on the key")
    private static int[] publish(int[] s2) {
        return s2;
    }
}
