package org.qsvpn.pqc.internal.mldsa;

import static org.qsvpn.pqc.internal.mldsa.MlDsaParameters.HASH_SIZE;

import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.BadSignatureException;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.internal.Enforces;
import org.qsvpn.pqc.internal.Enforces.Check;
import org.qsvpn.pqc.internal.keccak.Keccak;

/**
 * A public key. Most keys come from a certificate and verify once, so a key keeps its expansion only when it is used again
 * after a signature has verified. Threads that race compute the same values.
 */
public final class MlDsaPublicKey {
    private final MlDsaParameters p;
    private final byte[] encoded;
    private volatile byte @Nullable [] tr;
    private volatile boolean used;

    /** As {@link Verification#expand} gives them. */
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
    public void verify(byte[] mu, byte[] signature) throws BadSignatureException {
        Verification verification = Verification.take(p);
        try {
            int[][][] rows = rowsHat;
            if (rows == null && used) {
                rows = verification.expand(encoded);
                rowsHat = rows;
            }
            verification.verify(encoded, rows, mu, signature);
        } finally {
            verification.giveBack();
        }
        if (!used) {
            used = true;
        }
    }
}
