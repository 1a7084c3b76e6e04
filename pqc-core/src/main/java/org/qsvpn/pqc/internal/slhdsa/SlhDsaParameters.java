package org.qsvpn.pqc.internal.slhdsa;

/** The parameter sets of FIPS 205, Table 2, and the layout of their signatures. All have lg_w = 4. Sizes are in bytes. */
public enum SlhDsaParameters {
    /** SLH-DSA-SHA2-128s. */
    SLH_DSA_SHA2_128S("SLH-DSA-SHA2-128s", false, 16, 63, 7, 12, 14),
    /** SLH-DSA-SHA2-128f. */
    SLH_DSA_SHA2_128F("SLH-DSA-SHA2-128f", false, 16, 66, 22, 6, 33),
    /** SLH-DSA-SHA2-192s. */
    SLH_DSA_SHA2_192S("SLH-DSA-SHA2-192s", false, 24, 63, 7, 14, 17),
    /** SLH-DSA-SHA2-192f. */
    SLH_DSA_SHA2_192F("SLH-DSA-SHA2-192f", false, 24, 66, 22, 8, 33),
    /** SLH-DSA-SHA2-256s. */
    SLH_DSA_SHA2_256S("SLH-DSA-SHA2-256s", false, 32, 64, 8, 14, 22),
    /** SLH-DSA-SHA2-256f. */
    SLH_DSA_SHA2_256F("SLH-DSA-SHA2-256f", false, 32, 68, 17, 9, 35),
    /** SLH-DSA-SHAKE-128s. */
    SLH_DSA_SHAKE_128S("SLH-DSA-SHAKE-128s", true, 16, 63, 7, 12, 14),
    /** SLH-DSA-SHAKE-128f. */
    SLH_DSA_SHAKE_128F("SLH-DSA-SHAKE-128f", true, 16, 66, 22, 6, 33),
    /** SLH-DSA-SHAKE-192s. */
    SLH_DSA_SHAKE_192S("SLH-DSA-SHAKE-192s", true, 24, 63, 7, 14, 17),
    /** SLH-DSA-SHAKE-192f. */
    SLH_DSA_SHAKE_192F("SLH-DSA-SHAKE-192f", true, 24, 66, 22, 8, 33),
    /** SLH-DSA-SHAKE-256s. */
    SLH_DSA_SHAKE_256S("SLH-DSA-SHAKE-256s", true, 32, 64, 8, 14, 22),
    /** SLH-DSA-SHAKE-256f. */
    SLH_DSA_SHAKE_256F("SLH-DSA-SHAKE-256f", true, 32, 68, 17, 9, 35);

    /** The standard's name for the set. */
    public final String standardName;

    /** The size of a node, of each part of a key, and of addrnd. */
    public final int n;

    final boolean shake;
    final int h;
    final int d;
    final int hPrime;
    final int a;
    final int k;

    /** The number of chains in a WOTS+ key. */
    final int len;

    /** The size of the message digest. */
    final int m;

    SlhDsaParameters(String standardName, boolean shake, int n, int h, int d, int a, int k) {
        this.standardName = standardName;
        this.shake = shake;
        this.n = n;
        this.h = h;
        this.d = d;
        this.hPrime = h / d;
        this.a = a;
        this.k = k;
        this.len = 2 * n + Wots.CHECKSUM_DIGITS;
        this.m = bytesFor(k * a) + bytesFor(h - hPrime) + bytesFor(hPrime);
    }

    static int bytesFor(int bits) {
        return (bits + 7) >> 3;
    }

    /** Returns the size of a signature. */
    public int signatureSize() {
        return wotsOffset(d);
    }

    /** Tells whether a SHA-2 set takes SHA-512 for all but F and PRF (11.2.2). */
    boolean usesSha512() {
        return n > 16;
    }

    /** Returns roughly how many hashes an XMSS tree takes. */
    int hashesPerTree() {
        return (16 * len) << hPrime;
    }

    /** Returns the message for a key or signature of the wrong length. */
    String wrongLength(String what, int expected, int actual) {
        return "an " + standardName + " " + what + " has " + expected + " bytes, not " + actual;
    }

    /** Returns where a FORS tree's secret value starts in a signature. Its authentication path follows. */
    int forsOffset(int tree) {
        return (1 + tree * (1 + a)) * n;
    }

    /** Returns where a layer's WOTS+ signature starts in a signature. */
    int wotsOffset(int layer) {
        return forsOffset(k) + layer * (len + hPrime) * n;
    }

    /** Returns where a layer's authentication path starts in a signature. */
    int pathOffset(int layer) {
        return wotsOffset(layer) + len * n;
    }
}
