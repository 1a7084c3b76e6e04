package org.qsvpn.pqc.internal.mlkem;

import static org.qsvpn.pqc.internal.mlkem.MlKemParameters.SEED_SIZE;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.internal.Enforces;
import org.qsvpn.pqc.internal.keccak.HashJob;
import org.qsvpn.pqc.internal.keccak.KeccakJob;
import org.qsvpn.pqc.internal.keccak.KeccakScheduler;

/**
 * A checked encapsulation key. The matrix and H(ek) are derived on first use and then kept: a key that is only parsed
 * needs neither, and the hash's chain of permutations is free beside the other hashing of that first use. Threads that
 * race derive equal values.
 */
public final class PublicKeyMaterial {
    private static final byte[] NOTHING = {};

    final MlKemParameters parameters;
    final short[][] tHat;
    private final byte[] ek;
    private volatile short @Nullable [][] aHat;
    private volatile byte @Nullable [] hash;

    PublicKeyMaterial(MlKemParameters parameters, byte[] ek, short[][] tHat, short @Nullable [][] aHat) {
        this.parameters = parameters;
        this.ek = ek;
        this.tHat = tHat;
        this.aHat = aHat;
    }

    /** Checks and takes over {@code ek}, whose length the caller has checked. */
    @Enforces(
            @Enforces.Check(
                    rule = "FIPS 203, 7.2: every coefficient of the encapsulation key is below q",
                    test = "MlKemKeyTest.rejectsPublicCoefficientOfQOrMore"))
    public static PublicKeyMaterial parse(MlKemParameters parameters, byte[] ek) throws EncodingException {
        short[][] tHat = Polynomials.allocate(parameters.k);
        if (!Polynomials.decodeVector(ek, tHat)) {
            throw new EncodingException(
                    EncodingException.Reason.OUT_OF_RANGE, "the ML-KEM public key has a coefficient of 3329 or more");
        }
        return new PublicKeyMaterial(parameters, ek, tHat, null);
    }

    /** Queues the sampling of the matrix from the rho in {@code ek}. Entry (i, j) is at {@code i * k + j}. */
    static short[][] sampleMatrix(int k, byte[] ek, KeccakScheduler hashes) {
        short[][] matrix = Polynomials.allocate(k * k);
        for (int i = 0; i < k; i++) {
            for (int j = 0; j < k; j++) {
                hashes.add(new SampleNtt(ek, i, j, matrix[i * k + j]));
            }
        }
        return matrix;
    }

    /** Returns H(ek), not to be changed. If the matrix is missing too, it is sampled alongside. */
    byte[] hash(KeccakScheduler hashes) {
        byte[] known = hash;
        if (known == null) {
            known = new byte[SEED_SIZE];
            KeccakJob job = hashes.add(HashJob.sha3_256(ek, NOTHING, known));
            matrix(hashes);
            hashes.finish(job);
            hash = known;
        }
        return known;
    }

    /** Returns the matrix, not to be changed. */
    short[][] matrix(KeccakScheduler hashes) {
        short[][] known = aHat;
        if (known == null) {
            known = sampleMatrix(parameters.k, ek, hashes);
            hashes.finishAll();
            aHat = known;
        }
        return known;
    }

    /** Returns a copy of ek. */
    public byte[] encoded() {
        return ek.clone();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PublicKeyMaterial that && Arrays.equals(ek, that.ek);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(ek);
    }
}
