package org.qsvpn.pqc.internal.falcon;

/** The two degrees of Falcon (Table 3.3). */
public enum FalconParameters {
    /** n = 512. */
    FALCON_512(9, 6, 34_034_726, 0.006033669668157724, 1.2778336969128337),
    /** n = 1024. */
    FALCON_1024(10, 5, 70_265_242, 0.005938645309533116, 1.298280334344292);

    /** The width of a coefficient of F or G. */
    static final int BIG_BITS = 8;

    final int logN;
    final int n;

    /** The width of a coefficient of f or g. */
    final int smallBits;

    /** The largest squared norm of a signature, floor(beta^2). */
    final int normBound;

    final double inverseSigma;
    final double sigmaMin;

    FalconParameters(int logN, int smallBits, int normBound, double inverseSigma, double sigmaMin) {
        this.logN = logN;
        this.n = 1 << logN;
        this.smallBits = smallBits;
        this.normBound = normBound;
        this.inverseSigma = inverseSigma;
        this.sigmaMin = sigmaMin;
    }

    /** Returns the size of an encoded public key. */
    public int publicKeySize() {
        return 1 + n * PublicKeyFormat.COEFFICIENT_BITS / Byte.SIZE;
    }

    /** Returns the size of an encoded private key. */
    public int privateKeySize() {
        return 1 + n * (2 * smallBits + BIG_BITS) / Byte.SIZE;
    }
}
