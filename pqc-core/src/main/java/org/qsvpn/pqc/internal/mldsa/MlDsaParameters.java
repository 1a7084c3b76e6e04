package org.qsvpn.pqc.internal.mldsa;

import static org.qsvpn.pqc.internal.mldsa.Field.Q;

/** The parameter sets of FIPS 204, Table 1, and the layout of their keys and signatures. Sizes are in bytes. */
public enum MlDsaParameters {
    /** ML-DSA-44. */
    ML_DSA_44(4, 4, 2, 39, 128, 17, 88, 80),
    /** ML-DSA-65. */
    ML_DSA_65(6, 5, 4, 49, 192, 19, 32, 55),
    /** ML-DSA-87. */
    ML_DSA_87(8, 7, 2, 60, 256, 19, 32, 75);

    /** The size of the seed xi, and of rho, K and rnd. */
    public static final int SEED_SIZE = 32;

    /** The size of tr and of mu. */
    public static final int HASH_SIZE = 64;

    /** The number of low bits of t that the public key drops. */
    static final int D = 13;

    static final int T1_BITS = 23 - D;

    // A private key is rho, K, tr, s1, s2, t0 (Algorithm 24).
    static final int K_OFFSET = SEED_SIZE;
    static final int TR_OFFSET = 2 * SEED_SIZE;

    final int k;
    final int l;
    final int eta;
    final int tau;
    final int beta;
    final int gamma1;
    final int gamma2;
    final int omega;

    /** The size of c~: lambda / 4. */
    final int commitmentHashSize;

    /** The number of values that HighBits takes: (q - 1) / (2 gamma2). */
    final int highValues;

    /** 2^34 / (2 gamma2), rounded up, with which {@link Rounding} divides. */
    final int reciprocal;

    final int etaBits;
    final int zBits;
    final int w1Bits;

    MlDsaParameters(int k, int l, int eta, int tau, int lambda, int logGamma1, int gamma2Divisor, int omega) {
        this.k = k;
        this.l = l;
        this.eta = eta;
        this.tau = tau;
        this.beta = tau * eta;
        this.gamma1 = 1 << logGamma1;
        this.gamma2 = (Q - 1) / gamma2Divisor;
        this.omega = omega;
        this.commitmentHashSize = lambda / 4;
        this.highValues = gamma2Divisor / 2;
        this.reciprocal = (int) ((1L << 34) / (2L * gamma2)) + 1;
        this.etaBits = bitLength(2 * eta);
        this.zBits = logGamma1 + 1;
        this.w1Bits = bitLength(highValues - 1);
    }

    private static int bitLength(int value) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(value);
    }

    /** Returns the size of a public key. */
    public int publicKeySize() {
        return t1Offset(k);
    }

    /** Returns the size of an expanded private key. */
    public int privateKeySize() {
        return t0Offset(k);
    }

    /** Returns the size of a signature. */
    public int signatureSize() {
        return hintOffset() + omega + k;
    }

    /** Returns the message for a key or signature of the wrong length. */
    String wrongLength(String what, int expected, int actual) {
        return "an ML-DSA-" + k + l + " " + what + " has " + expected + " bytes, not " + actual;
    }

    /** Returns where t1[i] starts in a public key. */
    int t1Offset(int i) {
        return SEED_SIZE + i * BitPacking.size(T1_BITS);
    }

    /** Returns where polynomial i of s1 || s2 starts in a private key. */
    int sOffset(int i) {
        return TR_OFFSET + HASH_SIZE + i * BitPacking.size(etaBits);
    }

    /** Returns where t0[i] starts in a private key. */
    int t0Offset(int i) {
        return sOffset(l + k) + i * BitPacking.size(D);
    }

    /** Returns where z[i] starts in a signature. */
    int zOffset(int i) {
        return commitmentHashSize + i * BitPacking.size(zBits);
    }

    /** Returns where the hints start in a signature. */
    int hintOffset() {
        return zOffset(l);
    }

    /** Returns where w1[i] starts in w1Encode(w1). */
    int w1Offset(int i) {
        return i * BitPacking.size(w1Bits);
    }
}
