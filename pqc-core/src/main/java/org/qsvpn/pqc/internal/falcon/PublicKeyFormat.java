package org.qsvpn.pqc.internal.falcon;

import static org.qsvpn.pqc.EncodingException.Reason.MALFORMED;
import static org.qsvpn.pqc.EncodingException.Reason.OUT_OF_RANGE;
import static org.qsvpn.pqc.EncodingException.Reason.WRONG_LENGTH;

import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.internal.Enforces;
import org.qsvpn.pqc.internal.Enforces.Check;
import org.qsvpn.pqc.internal.keccak.LittleEndian;

/** 3.11.4: the byte log2(n), and then h at 14 bits a coefficient, so four coefficients in seven big-endian bytes. */
final class PublicKeyFormat {
    static final int COEFFICIENT_BITS = 14;

    private static final int MASK = (1 << COEFFICIENT_BITS) - 1;
    private static final int GROUP_SIZE = 7;

    private PublicKeyFormat() {}

    /** Encodes coefficients in [0, q). */
    static byte[] encode(FalconParameters parameters, int[] h) {
        byte[] encoded = new byte[parameters.publicKeySize()];
        encoded[0] = (byte) parameters.logN;
        for (int j = 0, at = 1; j < h.length; j += 4, at += GROUP_SIZE) {
            long group = (long) h[j] << 42 | (long) h[j + 1] << 28 | h[j + 2] << 14 | h[j + 3];
            for (int i = 0; i < GROUP_SIZE; i++) {
                encoded[at + i] = (byte) (group >> (48 - 8 * i));
            }
        }
        return encoded;
    }

    @Enforces({
        @Check(
                rule = "Falcon 1.2, 3.11.4: a public key has its exact length",
                test = "FalconKeyTest.rejectsPublicKeyOfWrongLength"),
        @Check(
                rule = "Falcon 1.2, 3.11.4: a public key's header is 0000nnnn",
                test = "FalconKeyTest.rejectsWrongPublicKeyHeader"),
        @Check(
                rule = "Falcon 1.2, 3.11.4: every coefficient of h is below q",
                test = "FalconKeyTest.rejectsCoefficientEqualToQ")
    })
    static int[] decode(FalconParameters parameters, byte[] encoded) throws EncodingException {
        if (encoded.length != parameters.publicKeySize()) {
            throw new EncodingException(
                    WRONG_LENGTH,
                    "a Falcon-" + parameters.n + " public key has " + parameters.publicKeySize() + " bytes, not "
                            + encoded.length);
        }
        if (encoded[0] != parameters.logN) {
            throw new EncodingException(
                    MALFORMED, "the first byte is not that of a Falcon-" + parameters.n + " public key");
        }
        int[] h = new int[parameters.n];
        for (int j = 0, at = 0; j < h.length; j += 4, at += GROUP_SIZE) {
            // The eight bytes that end with the group: the first is the header or the previous group's.
            long group = Long.reverseBytes(LittleEndian.getLong(encoded, at));
            h[j] = (int) (group >> 42) & MASK;
            h[j + 1] = (int) (group >> 28) & MASK;
            h[j + 2] = (int) (group >> 14) & MASK;
            h[j + 3] = (int) group & MASK;
        }
        int excess = 0;
        for (int coefficient : h) {
            excess |= ModQ.Q - 1 - coefficient;
        }
        if (excess < 0) {
            throw new EncodingException(OUT_OF_RANGE, "a coefficient of the Falcon public key is not below 12289");
        }
        return h;
    }
}
