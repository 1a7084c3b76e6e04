package org.qsvpn.pqc.internal.mlkem;

import org.qsvpn.pqc.internal.keccak.KeccakBatch;

/** The arithmetic of ML-KEM on whole polynomials of 256 shorts, in the specification's order. */
public interface MlKemKernel {
    /** The largest magnitude after an NTT: each of seven layers adds or subtracts a residue. */
    int NTT_BOUND = 8 * Field.Q;

    /** The bytes after its input that {@link #samplePolyCbd} may load and ignore. */
    int NOISE_SLACK = 4;

    /** The bytes that must follow a polynomial of 10 or 12 bits a coefficient. They keep their values. */
    int CODEC_SLACK = 8;

    /** Returns the scratch space that this twin needs. */
    Workspace newWorkspace();

    /** NTT (Algorithm 9), in place, from magnitudes up to q to magnitudes up to NTT_BOUND. */
    void ntt(short[] f, Workspace workspace);

    /** NTT^-1 (Algorithm 10), in place, from and to [0, q). */
    void inverseNtt(short[] fHat, Workspace workspace);

    /**
     * Adds MultiplyNTTs (Algorithm 11) of {@code a[first + j * step]} and {@code b[j]} to {@code sum}, for every j of
     * up to four. It takes a in [0, q), b up to NTT_BOUND and any sum, and leaves sum in [0, q). Eight products stay
     * under 8 * q * NTT_BOUND < 2^30.
     */
    void multiplyAccumulate(short[][] a, int first, int step, short[][] b, short[] sum, Workspace workspace);

    /** Maps any coefficients to [0, q). */
    void reduce(short[] f);

    /**
     * The loop of SampleNTT (Algorithm 7) over the block of SHAKE128 that one instance holds. It appends to the first
     * {@code count} coefficients, may overwrite the rest, and returns the new count.
     */
    int sampleNttVartime(KeccakBatch batch, int instance, short[] aHat, int count, Workspace workspace);

    /** SamplePolyCBD (Algorithm 8) of 64 * eta bytes, for eta 2 or 3. The coefficients are in [-eta, eta]. */
    void samplePolyCbd(int eta, byte[] bytes, int offset, short[] f);

    /** Compress_d of any coefficients, in place, for d up to 11. */
    void compress(int d, short[] f);

    /** Decompress_d of coefficients in [0, 2^d), in place, to [0, q). */
    void decompress(int d, short[] f);

    /** ByteEncode_d (Algorithm 5) of coefficients in [0, 2^d). */
    void byteEncode(int d, short[] f, byte[] out, int offset);

    /** ByteDecode_d (Algorithm 6), but without its reduction for d = 12: callers refuse a coefficient of q or more. */
    void byteDecode(int d, byte[] in, int offset, short[] f);

    /** Returns -1 if any of the coefficients, which are not negative, exceeds {@code limit}, and otherwise 0. */
    int exceedsMask(short[] f, int limit);
}
