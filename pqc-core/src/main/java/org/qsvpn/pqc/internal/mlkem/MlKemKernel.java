package org.qsvpn.pqc.internal.mlkem;

/**
 * The arithmetic of ML-KEM on whole polynomials of 256 shorts, in the specification's order. The twins give the same
 * residues within the same bounds, though not always the same representatives.
 */
public interface MlKemKernel {
    /** The largest magnitude of a centred residue. */
    int CENTERED_BOUND = 1665;

    /** The largest magnitude after an NTT: each of seven layers adds a centred residue. */
    int NTT_BOUND = Field.Q + 7 * CENTERED_BOUND;

    /** The bytes after its input that {@link #samplePolyCbd} may load and ignore. */
    int NOISE_SLACK = 4;

    /** NTT (Algorithm 9), in place, from magnitudes up to q to magnitudes up to NTT_BOUND. It overwrites scratch. */
    void ntt(short[] f, short[] scratch);

    /** NTT^-1 (Algorithm 10), in place, from [0, q) to magnitudes up to CENTERED_BOUND. It overwrites scratch. */
    void inverseNtt(short[] fHat, short[] scratch);

    /**
     * Adds MultiplyNTTs (Algorithm 11) of {@code a[first + j * step]} and {@code b[j]} to {@code sum}, for every j of
     * up to four. It takes a in [0, q), b up to NTT_BOUND and any sum, and leaves sum in [0, q). Eight products stay
     * under 8 * q * NTT_BOUND < 2^29.
     */
    void multiplyAccumulate(short[][] a, int first, int step, short[][] b, short[] sum);

    /** Maps any coefficients to [0, q). */
    void reduce(short[] f);

    /** SamplePolyCBD (Algorithm 8) of 64 * eta bytes, for eta 2 or 3. The coefficients are in [-eta, eta]. */
    void samplePolyCbd(int eta, byte[] bytes, int offset, short[] f);

    /** Compress_d of any coefficients, in place, for d up to 11. */
    void compress(int d, short[] f);

    /** Decompress_d of coefficients in [0, 2^d), in place, to [0, q). */
    void decompress(int d, short[] f);
}
