package org.qsvpn.pqc.internal.mldsa;

import static org.qsvpn.pqc.internal.mldsa.Field.N;

import org.qsvpn.pqc.BadSignatureException;
import org.qsvpn.pqc.internal.Declassified;
import org.qsvpn.pqc.internal.Enforces;
import org.qsvpn.pqc.internal.Enforces.Check;

/**
 * The hints that end a signature: omega bytes that list the hinted positions of all rows, then, for each of the k rows,
 * where its part of the list ends.
 */
final class Hints {
    private Hints() {}

    /** HintBitPack (FIPS 204, Algorithm 20) of at most omega hints, over zero bytes. */
    @Declassified(value = "these hints are published in the signature", scope = Declassified.Scope.BODY)
    static void packVartime(MlDsaParameters p, int[][] h, byte[] signature) {
        int list = p.hintOffset();
        int count = 0;
        for (int row = 0; row < p.k; row++) {
            int[] bits = h[row];
            for (int i = 0; i < N; i++) {
                if (bits[i] != 0) {
                    signature[list + count++] = (byte) i;
                }
            }
            signature[list + p.omega + row] = (byte) count;
        }
    }

    /** Makes the checks of HintBitUnpack (Algorithm 21), which leave each set of hints one encoding. */
    @Enforces({
        @Check(
                rule = "FIPS 204, Algorithm 21, line 4: the hint counts do not decrease",
                test = "MlDsaVerificationTest.rejectsDecreasingHintCounts"),
        @Check(
                rule = "FIPS 204, Algorithm 21, line 4: there are at most omega hints",
                test = "MlDsaVerificationTest.rejectsMoreThanOmegaHints"),
        @Check(
                rule = "FIPS 204, Algorithm 21, line 9: the hints of a row are in order",
                test = "MlDsaVerificationTest.rejectsHintsOutOfOrder"),
        @Check(
                rule = "FIPS 204, Algorithm 21, line 9: no hint is repeated",
                test = "MlDsaVerificationTest.rejectsRepeatedHint"),
        @Check(
                rule = "FIPS 204, Algorithm 21, line 17: unused hint bytes are zero",
                test = "MlDsaVerificationTest.rejectsNonZeroHintPadding")
    })
    static void check(MlDsaParameters p, byte[] signature) throws BadSignatureException {
        int start = 0;
        for (int row = 0; row < p.k; row++) {
            int end = end(p, signature, row);
            if (end < start) {
                throw malformed("the signature's hint counts decrease");
            }
            if (end > p.omega) {
                throw malformed("the signature has too many hints");
            }
            for (int i = start + 1; i < end; i++) {
                if (position(p, signature, i - 1) >= position(p, signature, i)) {
                    throw malformed("the signature's hints are repeated or out of order");
                }
            }
            start = end;
        }
        for (int i = start; i < p.omega; i++) {
            if (position(p, signature, i) != 0) {
                throw malformed("the padding after the signature's hints is not zero");
            }
        }
    }

    /** Turns w1 = HighBits(w) into UseHint(h[row], w), for a signature that has passed {@link #check}. */
    static void useVartime(MlDsaParameters p, byte[] signature, int row, int[] w, int[] w1) {
        int end = end(p, signature, row);
        for (int i = row == 0 ? 0 : end(p, signature, row - 1); i < end; i++) {
            int position = position(p, signature, i);
            w1[position] = Rounding.useHintVartime(p, w[position]);
        }
    }

    private static int position(MlDsaParameters p, byte[] signature, int index) {
        return Byte.toUnsignedInt(signature[p.hintOffset() + index]);
    }

    private static int end(MlDsaParameters p, byte[] signature, int row) {
        return Byte.toUnsignedInt(signature[p.hintOffset() + p.omega + row]);
    }

    private static BadSignatureException malformed(String message) {
        return new BadSignatureException(BadSignatureException.Reason.MALFORMED, message);
    }
}
