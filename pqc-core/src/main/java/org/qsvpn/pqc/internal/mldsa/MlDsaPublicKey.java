package org.qsvpn.pqc.internal.mldsa;

import static org.qsvpn.pqc.internal.mldsa.Field.N;
import static org.qsvpn.pqc.internal.mldsa.MlDsaParameters.D;
import static org.qsvpn.pqc.internal.mldsa.MlDsaParameters.HASH_SIZE;
import static org.qsvpn.pqc.internal.mldsa.MlDsaParameters.T1_BITS;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.BadSignatureException;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.internal.Enforces;
import org.qsvpn.pqc.internal.Enforces.Check;
import org.qsvpn.pqc.internal.keccak.Keccak;

/**
 * A public key and verification with it. Most keys come from a certificate and verify once, so the first verification
 * expands one row of the matrix at a time and keeps nothing, and the second keeps the expansion for all later ones.
 * Threads that race compute the same values.
 */
public final class MlDsaPublicKey {
    private static final int MICROS_PER_ROW = 12;

    private final MlDsaParameters p;
    private final byte[] encoded;
    private volatile byte @Nullable [] tr;
    private volatile boolean used;

    /** Row i is AHat[i] followed by NTT(-t1[i] 2^d), so that its product with (zHat, cHat) is w'Approx[i]. */
    private volatile int @Nullable [][][] rowsHat;

    MlDsaPublicKey(MlDsaParameters p, byte[] encoded) {
        this.p = p;
        this.encoded = encoded;
    }

    /** Reads a public key. Every string of the right length is one. */
    @Enforces(
            @Check(
                    rule = "FIPS 204, 3.6.2: a public key has the length of its parameter set",
                    test = "MlDsaKeyTest.rejectsPublicKeyOfAnyOtherLength"))
    public static MlDsaPublicKey parse(MlDsaParameters p, byte[] encoded) throws EncodingException {
        if (encoded.length != p.publicKeySize()) {
            throw new EncodingException(
                    EncodingException.Reason.WRONG_LENGTH,
                    p.wrongLength("public key", p.publicKeySize(), encoded.length));
        }
        return new MlDsaPublicKey(p, encoded.clone());
    }

    /** Returns the encoding, which the caller must not change. */
    public byte[] encoded() {
        return encoded;
    }

    /** Returns the hash of the encoding, which the caller must not change. */
    public byte[] tr() {
        byte[] hash = tr;
        if (hash == null) {
            hash = Keccak.shake256().absorb(encoded).squeeze(HASH_SIZE);
            tr = hash;
        }
        return hash;
    }

    /** ML-DSA.Verify_internal (FIPS 204, Algorithm 8), given mu. */
    @Enforces({
        @Check(
                rule = "FIPS 204, 3.6.2: a signature has the length of its parameter set",
                test = "MlDsaVerificationTest.rejectsSignatureOfAnyOtherLength"),
        @Check(
                rule = "FIPS 204, Algorithm 8, line 13: all of c~ equals the hash of mu and w1'",
                test = "MlDsaVerificationTest.comparesEveryByteOfTheCommitmentHash")
    })
    public void verify(byte[] mu, byte[] untrusted) throws BadSignatureException {
        if (untrusted.length != p.signatureSize()) {
            throw new BadSignatureException(
                    BadSignatureException.Reason.WRONG_LENGTH,
                    p.wrongLength("signature", p.signatureSize(), untrusted.length));
        }
        // A copy, so that the bytes used are the bytes checked, whatever the caller's other threads do.
        byte[] signature = untrusted.clone();
        Hints.check(p, signature);
        MlDsaKernel kernel = MlDsaKernels.SWITCH.select(p.k * MICROS_PER_ROW);
        Scratch scratch = new Scratch();
        Keccak hash = Keccak.shake256();

        int[][] responseHat = Field.polynomials(p.l + 1);
        decodeResponse(kernel, signature, responseHat);
        Sampling.sampleInBallVartime(p, hash, signature, responseHat[p.l]);
        for (int[] polynomial : responseHat) {
            kernel.ntt(polynomial, polynomial, scratch);
        }

        byte[] commitment = recoverCommitment(kernel, signature, responseHat, scratch);
        hash.wipe();
        byte[] expected = hash.absorb(mu).absorb(commitment, 0, p.w1Offset(p.k)).squeeze(p.commitmentHashSize);
        if (!Arrays.equals(expected, 0, expected.length, signature, 0, expected.length)) {
            throw new BadSignatureException(
                    BadSignatureException.Reason.MISMATCH, "the signature does not match the message and key");
        }
    }

    @Enforces(
            @Check(
                    rule = "FIPS 204, Algorithm 8, line 13: every |z| is below gamma1 - beta",
                    test = "MlDsaVerificationTest.rejectsResponseAtTheNormBound"))
    private void decodeResponse(MlDsaKernel kernel, byte[] signature, int[][] z) throws BadSignatureException {
        for (int j = 0; j < p.l; j++) {
            kernel.bitUnpack(signature, p.zOffset(j), p.gamma1, p.zBits, z[j]);
            if (kernel.reachesMask(z[j], p.gamma1 - p.beta) != 0) {
                throw new BadSignatureException(
                        BadSignatureException.Reason.MALFORMED, "a coefficient of the signature's z is too large");
            }
        }
    }

    /** Returns w1Encode(UseHint(h, A z - c t1 2^d)). The products sum to less than (7 * 5 + 25) q^2. */
    private byte[] recoverCommitment(MlDsaKernel kernel, byte[] signature, int[][] responseHat, Scratch scratch) {
        int[][][] rows = rowsHat;
        XofStreams matrix = null;
        boolean keep = false;
        if (rows == null) {
            matrix = Sampling.expandA(p, encoded);
            keep = used;
            used = true;
            rows = new int[p.k][][];
            for (int i = 0; i < p.k; i++) {
                rows[i] = keep || i == 0 ? Field.polynomials(p.l + 1) : rows[0];
            }
        }
        byte[] commitment = new byte[p.w1Offset(p.k) + MlDsaKernel.SLACK];
        int[] w = new int[N];
        int[] w1 = new int[N];
        for (int i = 0; i < p.k; i++) {
            if (matrix != null) {
                expandRow(kernel, matrix, i, rows[i], scratch);
            }
            kernel.innerProduct(rows[i], responseHat, w, scratch);
            kernel.highBits(p, w, w1);
            Hints.useVartime(p, signature, i, w, w1);
            kernel.pack(w1, 0, 1, p.w1Bits, commitment, p.w1Offset(i));
        }
        if (keep) {
            rowsHat = rows;
        }
        return commitment;
    }

    private void expandRow(MlDsaKernel kernel, XofStreams matrix, int i, int[][] rowHat, Scratch scratch) {
        for (int j = 0; j < p.l; j++) {
            Sampling.rejNttPoly(kernel, matrix, rowHat[j]);
        }
        int[] minusT1 = rowHat[p.l];
        kernel.bitUnpack(encoded, p.t1Offset(i), 0, T1_BITS, minusT1);
        for (int j = 0; j < N; j++) {
            minusT1[j] <<= D;
        }
        kernel.ntt(minusT1, minusT1, scratch);
    }
}
