package org.qsvpn.pqc.internal.falcon;

import static org.qsvpn.pqc.EncodingException.Reason.MALFORMED;
import static org.qsvpn.pqc.EncodingException.Reason.OUT_OF_RANGE;
import static org.qsvpn.pqc.EncodingException.Reason.WRONG_LENGTH;

import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.internal.ConstantTime;
import org.qsvpn.pqc.internal.Declassified;
import org.qsvpn.pqc.internal.Enforces;
import org.qsvpn.pqc.internal.Enforces.Check;

/** 3.11.5: the byte 0x50 + log2(n), and then f, g and F in big-endian two's complement fields. G is left out. */
final class PrivateKeyFormat {
    private static final int HEADER = 0x50;

    private PrivateKeyFormat() {}

    static byte[] encode(SecretBasis basis) {
        FalconParameters parameters = basis.parameters;
        byte[] encoded = new byte[parameters.privateKeySize()];
        encoded[0] = (byte) (HEADER + parameters.logN);
        int at = pack(basis.f, parameters.smallBits, encoded, 1);
        at = pack(basis.g, parameters.smallBits, encoded, at);
        pack(basis.bigF, FalconParameters.BIG_BITS, encoded, at);
        return encoded;
    }

    /** Fills in the f, g and F of {@code basis}. */
    @Enforces({
        @Check(
                rule = "Falcon 1.2, 3.11.5: a private key has its exact length",
                test = "FalconKeyTest.rejectsPrivateKeyOfWrongLength"),
        @Check(
                rule = "Falcon 1.2, 3.11.5: a private key's header is 0101nnnn",
                test = "FalconKeyTest.rejectsWrongPrivateKeyHeader"),
        @Check(
                rule = "Falcon 1.2, 3.11.5: no coefficient of f, g or F has its field's least value",
                test = "SecretBasisTest.rejectsLeastValueOfAField")
    })
    static void decode(byte[] encoded, SecretBasis basis) throws EncodingException {
        FalconParameters parameters = basis.parameters;
        if (encoded.length != parameters.privateKeySize()) {
            throw new EncodingException(
                    WRONG_LENGTH,
                    "a Falcon-" + parameters.n + " private key has " + parameters.privateKeySize() + " bytes, not "
                            + encoded.length);
        }
        if (!hasHeader(encoded, parameters)) {
            throw new EncodingException(
                    MALFORMED, "the first byte is not that of a Falcon-" + parameters.n + " private key");
        }
        int at = unpack(encoded, 1, parameters.smallBits, basis.f);
        at = unpack(encoded, at, parameters.smallBits, basis.g);
        unpack(encoded, at, FalconParameters.BIG_BITS, basis.bigF);
        if (!fits(basis.f, parameters.smallBits)
                || !fits(basis.g, parameters.smallBits)
                || !fits(basis.bigF, FalconParameters.BIG_BITS)) {
            throw new EncodingException(OUT_OF_RANGE, "a coefficient of the Falcon private key is out of range");
        }
    }

    /** Tells whether every coefficient is below 2^(bits - 1) in magnitude. */
    @Declassified("a rejection decision: the candidate or key is dropped whole")
    static boolean fits(byte[] polynomial, int bits) {
        int most = (1 << (bits - 1)) - 1;
        int excess = 0;
        for (byte coefficient : polynomial) {
            excess |= (most - coefficient) | (most + coefficient);
        }
        return Verdict.isSet(~excess >> 31);
    }

    @Declassified("the header names the parameter set, which is public")
    private static boolean hasHeader(byte[] encoded, FalconParameters parameters) {
        return Verdict.isSet(ConstantTime.zeroMask(encoded[0] ^ (HEADER + parameters.logN)));
    }

    /** Returns the position after the last byte written. */
    private static int pack(byte[] polynomial, int bits, byte[] out, int start) {
        int at = start;
        int pending = 0;
        int pendingBits = 0;
        for (byte coefficient : polynomial) {
            pending = pending << bits | (coefficient & ((1 << bits) - 1));
            pendingBits += bits;
            if (pendingBits >= Byte.SIZE) {
                pendingBits -= Byte.SIZE;
                out[at++] = (byte) (pending >> pendingBits);
            }
        }
        return at;
    }

    /** Returns the position after the last byte read. */
    private static int unpack(byte[] in, int start, int bits, byte[] polynomial) {
        int at = start;
        int pending = 0;
        int pendingBits = 0;
        for (int j = 0; j < polynomial.length; j++) {
            if (pendingBits < bits) {
                pending = pending << Byte.SIZE | (in[at++] & 0xFF);
                pendingBits += Byte.SIZE;
            }
            polynomial[j] = (byte) (pending << (Integer.SIZE - pendingBits) >> (Integer.SIZE - bits));
            pendingBits -= bits;
        }
        return at;
    }
}
