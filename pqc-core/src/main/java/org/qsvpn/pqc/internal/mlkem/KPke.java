package org.qsvpn.pqc.internal.mlkem;

import static org.qsvpn.pqc.internal.mlkem.Field.N;
import static org.qsvpn.pqc.internal.mlkem.MlKemParameters.ETA2;
import static org.qsvpn.pqc.internal.mlkem.MlKemParameters.POLYNOMIAL_SIZE;
import static org.qsvpn.pqc.internal.mlkem.MlKemParameters.SEED_SIZE;

import java.util.Arrays;
import org.qsvpn.pqc.internal.Declassified;
import org.qsvpn.pqc.internal.SecretFlow;
import org.qsvpn.pqc.internal.Sensitive;
import org.qsvpn.pqc.internal.keccak.HashJob;
import org.qsvpn.pqc.internal.keccak.KeccakBatch;
import org.qsvpn.pqc.internal.keccak.KeccakScheduler;

/** The encryption scheme inside ML-KEM (FIPS 203, section 5), with its scratch space. It serves one operation at a time. */
@SecretFlow
final class KPke {
    /** The one-byte strings 0 to 8: the dimension k for G, and the counter N for PRF. */
    private static final byte[][] BYTE = {{0}, {1}, {2}, {3}, {4}, {5}, {6}, {7}, {8}};

    private final MlKemParameters p;
    final MlKemKernel kernel;
    final KeccakBatch batch;
    final KeccakScheduler hashes;

    /** The outputs of PRF, each in a slot of 64 * eta1 bytes. */
    private final @Sensitive byte[] noise;

    private final Workspace workspace;

    /** The kernel's own scratch polynomial, borrowed between the calls that take the workspace. */
    private final short[] scratch;

    private final short[][] vector;
    private final short[] sum = new short[N];
    private final byte[] ciphertext;

    KPke(MlKemParameters p, MlKemKernel kernel, KeccakBatch batch) {
        this.p = p;
        this.kernel = kernel;
        this.batch = batch;
        this.hashes = new KeccakScheduler(batch);
        this.vector = Polynomials.allocate(p.k);
        this.ciphertext = new byte[p.ciphertextSize()];
        this.workspace = kernel.newWorkspace();
        this.scratch = workspace.polynomial;
        this.noise = new byte[(2 * p.k + 1) * 64 * p.eta1 + MlKemKernel.NOISE_SLACK];
    }

    /** K-PKE.KeyGen (Algorithm 13). It fills {@code sHat} with coefficients in [0, q). */
    PublicKeyMaterial keyGen(@Sensitive byte[] d, @Sensitive short[][] sHat) {
        byte[] rhoSigma = new byte[2 * SEED_SIZE];
        byte[] sigma = new byte[SEED_SIZE];
        try {
            hashes.finish(hashes.add(HashJob.sha3_512(d, BYTE[p.k], rhoSigma)));
            System.arraycopy(rhoSigma, SEED_SIZE, sigma, 0, SEED_SIZE);
            byte[] ek = new byte[p.encapsulationKeySize()];
            System.arraycopy(publishRho(rhoSigma), 0, ek, p.vectorSize(), SEED_SIZE);
            short[][] aHat = queueMatrix(ek);
            for (int n = 0; n < 2 * p.k; n++) {
                queuePrf(p.eta1, sigma, n);
            }
            hashes.finishAll();
            for (int i = 0; i < p.k; i++) {
                sampleNoiseNtt(i, sHat[i]);
                kernel.reduce(sHat[i]);
            }
            short[][] tHat = Polynomials.allocate(p.k);
            for (int i = 0; i < p.k; i++) {
                sampleNoiseNtt(p.k + i, tHat[i]);
                kernel.multiplyAccumulate(aHat, i * p.k, 1, sHat, tHat[i], workspace);
                kernel.byteEncode(12, publish(tHat[i]), ek, POLYNOMIAL_SIZE * i);
            }
            return new PublicKeyMaterial(ek, tHat, aHat);
        } finally {
            Arrays.fill(rhoSigma, (byte) 0);
            Arrays.fill(sigma, (byte) 0);
        }
    }

    @Declassified("rho is a part of the public key")
    private static byte[] publishRho(byte[] rhoSigma) {
        return Arrays.copyOf(rhoSigma, SEED_SIZE);
    }

    @Declassified("t is a part of the public key")
    private static short[] publish(short[] tHat) {
        return tHat;
    }

    /** Returns the key's matrix. If it has to be sampled, all queued hashes finish beside it. */
    short[][] matrix(PublicKeyMaterial key) {
        short[][] aHat = key.aHat;
        if (aHat == null) {
            aHat = queueMatrix(key.ek);
            hashes.finishAll();
            key.aHat = aHat;
        }
        return aHat;
    }

    /** K-PKE.Encrypt (Algorithm 14), which also finishes all queued hashes. The result is scratch space. */
    byte[] encrypt(PublicKeyMaterial key, @Sensitive byte[] m, @Sensitive byte[] r) {
        short[][] aHat = matrix(key);
        for (int n = 0; n <= 2 * p.k; n++) {
            queuePrf(n < p.k ? p.eta1 : ETA2, r, n);
        }
        hashes.finishAll();
        for (int i = 0; i < p.k; i++) {
            sampleNoiseNtt(i, vector[i]);
        }
        for (int i = 0; i < p.k; i++) {
            innerProduct(aHat, i, p.k);
            addError(p.k + i, sum);
            compressAndEncode(p.du, sum, ciphertext, 32 * p.du * i);
        }
        innerProduct(key.tHat, 0, 1);
        addError(2 * p.k, sum);
        decodeAndDecompress(1, m, 0, scratch);
        Polynomials.add(sum, scratch);
        compressAndEncode(p.dv, sum, ciphertext, 32 * p.du * p.k);
        return ciphertext;
    }

    /** K-PKE.Decrypt (Algorithm 15). */
    void decrypt(@Sensitive short[][] sHat, byte[] c, byte[] m) {
        for (int i = 0; i < p.k; i++) {
            decodeAndDecompress(p.du, c, 32 * p.du * i, vector[i]);
            kernel.ntt(vector[i], workspace);
        }
        innerProduct(sHat, 0, 1);
        decodeAndDecompress(p.dv, c, 32 * p.du * p.k, scratch);
        Polynomials.subtractFrom(scratch, sum);
        compressAndEncode(1, sum, m, 0);
    }

    /** Returns 0 if s and e = t - A s lie in [-eta1, eta1], as they do in every key that KeyGen makes. */
    @Declassified("whether a key is well-formed is public")
    int inconsistencyMask(PublicKeyMaterial key, @Sensitive short[][] sHat) {
        short[][] aHat = matrix(key);
        int mask = 0;
        for (int i = 0; i < p.k; i++) {
            System.arraycopy(sHat[i], 0, sum, 0, N);
            mask |= beyondNoiseMask(sum);
            Polynomials.wipe(sum);
            kernel.multiplyAccumulate(aHat, i * p.k, 1, sHat, sum, workspace);
            Polynomials.subtractFrom(key.tHat[i], sum);
            kernel.reduce(sum);
            mask |= beyondNoiseMask(sum);
        }
        return mask;
    }

    /** Zeroes all scratch space, and so makes it ready for another operation. */
    void wipe() {
        hashes.wipe();
        workspace.wipe();
        Polynomials.wipe(vector);
        Polynomials.wipe(sum);
        Arrays.fill(noise, (byte) 0);
        Arrays.fill(ciphertext, (byte) 0);
    }

    private int beyondNoiseMask(short[] fHat) {
        kernel.inverseNtt(fHat, workspace);
        Arrays.fill(scratch, (short) p.eta1);
        Polynomials.add(fHat, scratch);
        kernel.reduce(fHat);
        return kernel.exceedsMask(fHat, 2 * p.eta1);
    }

    private short[][] queueMatrix(byte[] ek) {
        short[][] aHat = Polynomials.allocate(p.k * p.k);
        for (int i = 0; i < p.k; i++) {
            for (int j = 0; j < p.k; j++) {
                hashes.add(new SampleNtt(kernel, workspace, ek, i, j, aHat[i * p.k + j]));
            }
        }
        return aHat;
    }

    private void queuePrf(int eta, @Sensitive byte[] seed, int n) {
        hashes.add(HashJob.shake256(seed, BYTE[n], noise, 64 * p.eta1 * n, 64 * eta));
    }

    private void sampleNoiseNtt(int n, short[] fHat) {
        kernel.samplePolyCbd(p.eta1, noise, 64 * p.eta1 * n, fHat);
        kernel.ntt(fHat, workspace);
    }

    private void addError(int n, short[] f) {
        kernel.samplePolyCbd(ETA2, noise, 64 * p.eta1 * n, scratch);
        Polynomials.add(f, scratch);
    }

    /** Sets {@code sum} to NTT^-1 of the sum of {@code a[first + j * step] * vector[j]}. */
    private void innerProduct(short[][] a, int first, int step) {
        Polynomials.wipe(sum);
        kernel.multiplyAccumulate(a, first, step, vector, sum, workspace);
        kernel.inverseNtt(sum, workspace);
    }

    private void compressAndEncode(int d, short[] f, byte[] out, int offset) {
        kernel.compress(d, f);
        kernel.byteEncode(d, f, out, offset);
    }

    private void decodeAndDecompress(int d, byte[] in, int offset, short[] f) {
        kernel.byteDecode(d, in, offset, f);
        kernel.decompress(d, f);
    }
}
