package org.qsvpn.pqc.internal.mlkem;

import static org.qsvpn.pqc.internal.mlkem.Field.N;

import java.util.Arrays;
import org.qsvpn.pqc.internal.Declassified;

/** Work on polynomials and their vectors that needs no twin. C2 vectorises the sums by itself. */
final class Polynomials {
    private Polynomials() {}

    /** Returns zero polynomials. C2 leaves {@code new short[count][N]} to a slow call into the VM. */
    static short[][] allocate(int count) {
        short[][] vector = new short[count][];
        for (int i = 0; i < count; i++) {
            vector[i] = new short[N];
        }
        return vector;
    }

    /** Adds g to f, without reducing. */
    static void add(short[] f, short[] g) {
        for (int i = 0; i < N; i++) {
            f[i] = (short) (f[i] + g[i]);
        }
    }

    /** Replaces f with g - f, without reducing. */
    static void subtractFrom(short[] g, short[] f) {
        for (int i = 0; i < N; i++) {
            f[i] = (short) (g[i] - f[i]);
        }
    }

    /** Reads t or s from the start of a key. Returns -1 if a coefficient is q or more, and otherwise 0. */
    @Declassified("whether a key is well-formed is public")
    static int decodeVector(MlKemKernel kernel, byte[] key, short[][] vector) {
        int mask = 0;
        for (int i = 0; i < vector.length; i++) {
            kernel.byteDecode(12, key, MlKemParameters.POLYNOMIAL_SIZE * i, vector[i]);
            mask |= kernel.exceedsMask(vector[i], Field.Q - 1);
        }
        return mask;
    }

    static void wipe(short[] f) {
        Arrays.fill(f, (short) 0);
    }

    static void wipe(short[][] vector) {
        for (short[] f : vector) {
            wipe(f);
        }
    }
}
