package org.qsvpn.pqc.internal.falcon;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.BadSignatureException;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.internal.Enforces;
import org.qsvpn.pqc.internal.Enforces.Check;

/** The public key h = g/f mod q, and verification. Immutable. */
public final class PublicPolynomial {
    private static final int PARSE_MICROS = 3;
    private static final int VERIFY_MICROS = 10;

    private final FalconParameters parameters;
    private final byte[] encoded;
    private final int[] hHat;

    /** Takes over both arrays. */
    private PublicPolynomial(FalconParameters parameters, byte[] encoded, int[] h) {
        FalconKernels.SWITCH.select(PARSE_MICROS).ntt(h);
        this.parameters = parameters;
        this.encoded = encoded;
        this.hHat = h;
    }

    /** Checks and reads an encoded public key. */
    public static PublicPolynomial parse(FalconParameters parameters, byte[] encoded) throws EncodingException {
        // Copied before it is checked, but never more of it than a key needs.
        byte[] copy = encoded.length == parameters.publicKeySize() ? encoded.clone() : encoded;
        return new PublicPolynomial(parameters, copy, PublicKeyFormat.decode(parameters, copy));
    }

    /** Takes over h, whose coefficients are in [0, q). */
    static PublicPolynomial of(FalconParameters parameters, int[] h) {
        return new PublicPolynomial(parameters, PublicKeyFormat.encode(parameters, h), h);
    }

    /** Returns a copy of the encoding. */
    public byte[] encoded() {
        return encoded.clone();
    }

    /** Algorithm 16, Verify, from the hashed message and the decoded s2, which it overwrites. */
    public void verify(HashToPoint message, int[] s2) throws BadSignatureException {
        verify(message.finishVartime(parameters.n), s2);
    }

    @Enforces(
            @Check(
                    rule = "Falcon 1.2, Algorithm 16: the squared norm of (s1, s2) is at most floor(beta^2)",
                    test = "PublicPolynomialTest.acceptsTheBoundAndRejectsOneMore"))
    void verify(short[] c, int[] s2) throws BadSignatureException {
        long squaredNorm = squaredNorm(s2);
        int[] s1 = s2;
        multiply(FalconKernels.SWITCH.select(VERIFY_MICROS), s1);
        for (int j = 0; j < s1.length; j++) {
            s1[j] = ModQ.center(c[j] - s1[j]);
        }
        if (squaredNorm + squaredNorm(s1) > parameters.normBound) {
            throw new BadSignatureException(
                    BadSignatureException.Reason.MISMATCH, "the Falcon signature is not for this message and key");
        }
    }

    /** Replaces a by ah mod q, within {@link FalconKernel#PRODUCT_BOUND}. */
    void multiply(FalconKernel kernel, int[] a) {
        kernel.ntt(a);
        kernel.inverseNttOfProduct(a, hHat);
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
        return other instanceof PublicPolynomial that && Arrays.equals(encoded, that.encoded);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(encoded);
    }
}
