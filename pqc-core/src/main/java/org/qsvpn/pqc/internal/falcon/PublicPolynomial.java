package org.qsvpn.pqc.internal.falcon;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.BadSignatureException;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.internal.Enforces;
import org.qsvpn.pqc.internal.Enforces.Check;

/** The public key h = g/f mod q, held in the NTT domain alone, and verification. Threads may share it. */
public final class PublicPolynomial {
    private static final int TRANSFORM_MICROS = 5;
    private static final int VERIFY_MICROS = 15;

    private final FalconParameters parameters;

    /** Centred and packed by {@link ModQ#pack}, so equal keys have equal arrays. */
    private final int[] hHat;

    /** Room for one polynomial, which operations take in turn. One that finds it taken allocates its own. */
    private final AtomicReference<int @Nullable []> spare;

    /** Takes over both arrays. */
    PublicPolynomial(FalconParameters parameters, int[] hHat, int @Nullable [] spare) {
        this.parameters = parameters;
        this.hHat = hHat;
        this.spare = new AtomicReference<>(spare);
    }

    /** Checks and reads an encoded public key. */
    public static PublicPolynomial parse(FalconParameters parameters, byte[] encoded) throws EncodingException {
        int[] h = PublicKeyFormat.decode(parameters, encoded);
        FalconKernels.SWITCH.select(TRANSFORM_MICROS).ntt(h);
        return new PublicPolynomial(parameters, ModQ.pack(h), h);
    }

    /** Returns the encoding. */
    public byte[] encoded() {
        int[] h = takeSpare();
        // The transform of 1.
        Arrays.fill(h, 1);
        FalconKernels.SWITCH.select(TRANSFORM_MICROS).inverseNttOfProduct(h, hHat);
        for (int j = 0; j < h.length; j++) {
            h[j] = ModQ.canonical(h[j]);
        }
        byte[] encoded = PublicKeyFormat.encode(parameters, h);
        spare.setRelease(h);
        return encoded;
    }

    /** Algorithm 16, Verify, of the message that went into the hash from {@link SignatureFormat#startHash}. */
    @Enforces(
            @Check(
                    rule = "Falcon 1.2, Algorithm 16: the squared norm of (s1, s2) is at most floor(beta^2)",
                    test = "PublicPolynomialTest.acceptsTheBoundAndRejectsOneMore"))
    public void verify(SignatureFormat format, byte[] signature, HashToPoint message) throws BadSignatureException {
        int[] s = takeSpare();
        format.decode(signature, s);
        long squaredNorm = squaredNorm(s);
        // Turns s2 into s1 = c - s2 h.
        for (int j = 0; j < s.length; j++) {
            s[j] = -s[j];
        }
        multiply(FalconKernels.SWITCH.select(VERIFY_MICROS), s);
        message.finishVartime(s);
        for (int j = 0; j < s.length; j++) {
            s[j] = ModQ.center(s[j]);
        }
        squaredNorm += squaredNorm(s);
        spare.setRelease(s);
        if (squaredNorm > parameters.normBound) {
            throw new BadSignatureException(
                    BadSignatureException.Reason.MISMATCH, "the Falcon signature is not for this message and key");
        }
    }

    /** Replaces a by ah mod q, within {@link FalconKernel#PRODUCT_BOUND}. */
    void multiply(FalconKernel kernel, int[] a) {
        kernel.ntt(a);
        kernel.inverseNttOfProduct(a, hHat);
    }

    private int[] takeSpare() {
        int[] taken = spare.getAndSet(null);
        return taken == null ? new int[parameters.n] : taken;
    }

    /** Each square fits an int, but their sum may not. */
    private static long squaredNorm(int[] a) {
        long sum = 0;
        for (int coefficient : a) {
            int square = coefficient * coefficient;
            sum += square;
        }
        return sum;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PublicPolynomial that && Arrays.equals(hHat, that.hHat);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(hHat);
    }
}
