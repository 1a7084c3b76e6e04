package org.qsvpn.pqc.internal.mlkem;

import static org.qsvpn.pqc.internal.mlkem.MlKemParameters.SEED_SIZE;

import java.util.Arrays;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.EncodingException.Reason;
import org.qsvpn.pqc.internal.ConstantTime;
import org.qsvpn.pqc.internal.Declassified;
import org.qsvpn.pqc.internal.Enforces;
import org.qsvpn.pqc.internal.SecretFlow;
import org.qsvpn.pqc.internal.Sensitive;
import org.qsvpn.pqc.internal.keccak.HashJob;
import org.qsvpn.pqc.internal.keccak.KeccakBatch;
import org.qsvpn.pqc.internal.keccak.KeccakJob;
import org.qsvpn.pqc.internal.keccak.KeccakScheduler;

/**
 * One run of an internal algorithm of ML-KEM (FIPS 203, section 6). Closing it wipes its scratch space. Callers check
 * the lengths of what they pass.
 */
@SecretFlow
public final class MlKemOperation implements AutoCloseable {
    private static final int SCALAR_MICROS = 25;
    private static final byte[] NOTHING = {};

    private final MlKemParameters p;
    private final MlKemKernel kernel;
    private final KeccakScheduler hashes;
    private final KPke pke;

    /** Prepares a run on the twins that are now in use. */
    public MlKemOperation(MlKemParameters p) {
        this(p, MlKemKernels.SWITCH.select(SCALAR_MICROS), KeccakBatch.create());
    }

    MlKemOperation(MlKemParameters p, MlKemKernel kernel, KeccakBatch batch) {
        this.p = p;
        this.kernel = kernel;
        this.hashes = new KeccakScheduler(batch);
        this.pke = new KPke(p, kernel, hashes);
    }

    /** ML-KEM.KeyGen_internal (Algorithm 16) of the 64 bytes d, z. */
    public PrivateKeyMaterial keyGen(@Sensitive byte[] seed) {
        byte[] d = Arrays.copyOf(seed, SEED_SIZE);
        try {
            short[][] sHat = Polynomials.allocate(p.k);
            return new PrivateKeyMaterial(
                    pke.keyGen(d, sHat), sHat, Arrays.copyOfRange(seed, SEED_SIZE, 2 * SEED_SIZE));
        } finally {
            Arrays.fill(d, (byte) 0);
        }
    }

    /** ML-KEM.Encaps_internal (Algorithm 17). It writes the ciphertext to {@code c}, and returns the shared secret. */
    public byte[] encaps(PublicKeyMaterial key, @Sensitive byte[] m, byte[] c) {
        short[][] vector = Polynomials.allocate(p.k);
        try {
            return deriveAndEncrypt(key, m, vector, c);
        } finally {
            Polynomials.wipe(vector);
        }
    }

    /** ML-KEM.Decaps_internal (Algorithm 18). */
    @Enforces(
            @Enforces.Check(
                    rule = "FIPS 203, 6.3: a ciphertext that differs from its re-encryption gives the secret J(z, c)",
                    test = "MlKemTest.aChangeToAnyByteOfTheCiphertextGivesTheRejectionSecret"))
    public byte[] decaps(PrivateKeyMaterial key, byte[] c) {
        short[][] vector = Polynomials.allocate(p.k);
        byte[] m = new byte[SEED_SIZE];
        byte[] rejection = new byte[SEED_SIZE];
        byte[] reencrypted = new byte[c.length];
        try {
            // J is the longest chain, so it goes first and the other hashes run beside it.
            hashes.add(HashJob.shake256(key.z, c, rejection, 0, SEED_SIZE));
            pke.decrypt(key.sHat, c, vector, m);
            byte[] secret = deriveAndEncrypt(key.publicKey, m, vector, reencrypted);
            ConstantTime.copyIf(~ConstantTime.equalMask(c, reencrypted), rejection, secret);
            return secret;
        } finally {
            Polynomials.wipe(vector);
            Arrays.fill(m, (byte) 0);
            Arrays.fill(rejection, (byte) 0);
            Arrays.fill(reencrypted, (byte) 0);
        }
    }

    /** Computes (K, r) = G(m, H(ek)), encrypts m with r into c, and returns K. */
    private byte[] deriveAndEncrypt(PublicKeyMaterial key, @Sensitive byte[] m, short[][] vector, byte[] c) {
        byte[] secretAndR = new byte[2 * SEED_SIZE];
        byte[] r = new byte[SEED_SIZE];
        try {
            hashes.finish(hashes.add(HashJob.sha3_512(m, hash(key), secretAndR)));
            System.arraycopy(secretAndR, SEED_SIZE, r, 0, SEED_SIZE);
            pke.encrypt(key, m, r, vector, c);
            return Arrays.copyOf(secretAndR, SEED_SIZE);
        } finally {
            Arrays.fill(secretAndR, (byte) 0);
            Arrays.fill(r, (byte) 0);
        }
    }

    /** Returns dk: s, ek, H(ek) and z. */
    public byte[] encode(PrivateKeyMaterial key) {
        byte[] dk = new byte[p.decapsulationKeySize()];
        for (int i = 0; i < p.k; i++) {
            kernel.byteEncode(12, key.sHat[i], dk, MlKemParameters.POLYNOMIAL_SIZE * i);
        }
        System.arraycopy(key.publicKey.ek, 0, dk, p.vectorSize(), p.encapsulationKeySize());
        System.arraycopy(hash(key.publicKey), 0, dk, dk.length - 2 * SEED_SIZE, SEED_SIZE);
        System.arraycopy(key.z, 0, dk, dk.length - SEED_SIZE, SEED_SIZE);
        return dk;
    }

    /** Reads dk, with the hash check and a check that its halves belong together. Nothing can check z. */
    @Enforces({
        @Enforces.Check(
                rule = "FIPS 203, 7.3: the decapsulation key holds the hash of its encapsulation key",
                test = "MlKemKeyTest.rejectsAWrongKeyHash"),
        @Enforces.Check(
                rule = "FIPS 203, 7.1: the two keys of a pair are consistent",
                test = "MlKemKeyTest.rejectsASecretVectorThatDoesNotFitThePublicKey")
    })
    public PrivateKeyMaterial parse(@Sensitive byte[] dk) throws EncodingException {
        int hashOffset = dk.length - 2 * SEED_SIZE;
        PublicKeyMaterial publicKey = PublicKeyMaterial.parse(p, publicRange(dk, p.vectorSize(), hashOffset));
        if (!Arrays.equals(hash(publicKey), publicRange(dk, hashOffset, hashOffset + SEED_SIZE))) {
            throw new EncodingException(
                    Reason.INCONSISTENT, "the ML-KEM private key holds a wrong hash of its public key");
        }
        short[][] sHat = Polynomials.allocate(p.k);
        if (Polynomials.decodeVector(kernel, dk, sHat) != 0) {
            Polynomials.wipe(sHat);
            throw new EncodingException(
                    Reason.OUT_OF_RANGE, "the ML-KEM private key has a coefficient of 3329 or more");
        }
        if (pke.inconsistencyMask(publicKey, sHat) != 0) {
            Polynomials.wipe(sHat);
            throw new EncodingException(
                    Reason.INCONSISTENT, "the ML-KEM private key does not fit the public key in it");
        }
        return new PrivateKeyMaterial(publicKey, sHat, Arrays.copyOfRange(dk, hashOffset + SEED_SIZE, dk.length));
    }

    @Declassified("ek and H(ek) are the public parts of dk")
    private static byte[] publicRange(@Sensitive byte[] dk, int from, int to) {
        return Arrays.copyOfRange(dk, from, to);
    }

    /** Returns H(ek). If it has to be computed, a missing matrix is sampled beside it. */
    @Declassified("it is the hash of the public key")
    private byte[] hash(PublicKeyMaterial key) {
        byte[] hash = key.hash;
        if (hash == null) {
            hash = new byte[SEED_SIZE];
            KeccakJob job = hashes.add(HashJob.sha3_256(key.ek, NOTHING, hash));
            pke.matrix(key);
            hashes.finish(job);
            key.hash = hash;
        }
        return hash;
    }

    @Override
    public void close() {
        hashes.wipe();
        pke.wipe();
    }
}
