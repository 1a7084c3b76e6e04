package org.qsvpn.pqc.internal.mlkem;

/** FIPS 203, Tables 2 and 3. Sizes are in bytes. */
public enum MlKemParameters {
    ML_KEM_512(2, 3, 10, 4),
    ML_KEM_768(3, 2, 10, 4),
    ML_KEM_1024(4, 2, 11, 5);

    /** The size of each seed, hash, message and shared secret. */
    public static final int SEED_SIZE = 32;

    /** The size of a polynomial with 12 bits to a coefficient. */
    static final int POLYNOMIAL_SIZE = 384;

    static final int ETA2 = 2;

    final int k;
    final int eta1;
    final int du;
    final int dv;

    MlKemParameters(int k, int eta1, int du, int dv) {
        this.k = k;
        this.eta1 = eta1;
        this.du = du;
        this.dv = dv;
    }

    /** Returns the size of an encoded vector, t or s. */
    public int vectorSize() {
        return POLYNOMIAL_SIZE * k;
    }

    /** Returns the size of ek: t and rho. */
    public int encapsulationKeySize() {
        return vectorSize() + SEED_SIZE;
    }

    /** Returns the size of dk: s, ek, H(ek) and z. */
    public int decapsulationKeySize() {
        return vectorSize() + encapsulationKeySize() + 2 * SEED_SIZE;
    }

    /** Returns the size of c: u and v. */
    public int ciphertextSize() {
        return 32 * (du * k + dv);
    }
}
