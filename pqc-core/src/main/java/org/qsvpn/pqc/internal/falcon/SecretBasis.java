package org.qsvpn.pqc.internal.falcon;

import static org.qsvpn.pqc.EncodingException.Reason.INCONSISTENT;
import static org.qsvpn.pqc.EncodingException.Reason.OUT_OF_RANGE;

import java.util.Arrays;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.internal.Enforces;
import org.qsvpn.pqc.internal.Enforces.Check;
import org.qsvpn.pqc.internal.SecretFlow;
import org.qsvpn.pqc.internal.Sensitive;

/** The private key: the short polynomials of B = [[g, -f], [G, -F]], with fG - gF = q. */
@SecretFlow
public final class SecretBasis {
    private static final int PARSE_MICROS = 60;

    final FalconParameters parameters;

    @Sensitive
    final byte[] f;

    @Sensitive
    final byte[] g;

    @Sensitive
    final byte[] bigF;

    @Sensitive
    final byte[] bigG;

    /** Makes a basis of zeros, for {@link #parse} or {@link KeyGenerator} to fill. */
    public SecretBasis(FalconParameters parameters) {
        this.parameters = parameters;
        f = new byte[parameters.n];
        g = new byte[parameters.n];
        bigF = new byte[parameters.n];
        bigG = new byte[parameters.n];
    }

    /**
     * Fills this basis from an encoded private key, and returns its public key. The key must be one that key generation
     * could accept: with a longer basis the sampler would leave its range, and signatures would leak.
     */
    @Enforces({
        @Check(
                rule = "Falcon 1.2, Algorithm 5: f is invertible modulo q",
                test = "SecretBasisTest.rejectsFThatIsNotInvertible"),
        @Check(
                rule = "Falcon 1.2, Algorithm 5: the Gram-Schmidt norm is at most 1.17 sqrt(q)",
                test = "SecretBasisTest.rejectsBasisThatIsTooLong"),
        @Check(
                rule = "Falcon 1.2, 3.11.5: the recomputed G is within 127 of zero",
                test = "SecretBasisTest.rejectsGOutOfRange"),
        @Check(
                rule = "Falcon 1.2, equation 3.15: fG - gF = q",
                test = "SecretBasisTest.rejectsBasisOfAnotherDeterminant")
    })
    public PublicPolynomial parse(@Sensitive byte[] encoded) throws EncodingException {
        PrivateKeyFormat.decode(encoded, this);
        BasisChecks checks = new BasisChecks(FalconKernels.SWITCH.select(PARSE_MICROS), this);
        try {
            if (!checks.isInvertible()) {
                throw new EncodingException(INCONSISTENT, "the Falcon private key's f has no inverse");
            }
            if (!checks.isShort()) {
                throw new EncodingException(OUT_OF_RANGE, "the Falcon private key's f and g make too long a basis");
            }
            PublicPolynomial publicKey = checks.publicKey();
            if (!checks.recoverBigG(publicKey)) {
                throw new EncodingException(INCONSISTENT, "the Falcon private key's f, g and F give no short G");
            }
            if (!checks.solvesNtruEquation()) {
                throw new EncodingException(INCONSISTENT, "the Falcon private key does not solve the NTRU equation");
            }
            return publicKey;
        } finally {
            checks.wipe();
        }
    }

    /** Returns the encoding, for the caller to wipe. */
    public byte[] encode() {
        return PrivateKeyFormat.encode(this);
    }

    /** Zeroes the polynomials. */
    public void wipe() {
        Arrays.fill(f, (byte) 0);
        Arrays.fill(g, (byte) 0);
        Arrays.fill(bigF, (byte) 0);
        Arrays.fill(bigG, (byte) 0);
    }
}
