package org.qsvpn.pqc.internal.mlkem;

import static org.qsvpn.pqc.internal.mlkem.Field.N;
import static org.qsvpn.pqc.internal.mlkem.MlKemParameters.POLYNOMIAL_SIZE;

import java.util.Arrays;
import org.qsvpn.pqc.internal.Declassified;
import org.qsvpn.pqc.internal.Sensitive;

/** Work on polynomials and their vectors that needs no twin, as C2 vectorises these loops by itself. */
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

    static void wipe(short[] f) {
        Arrays.fill(f, (short) 0);
    }

    static void wipe(short[][] vector) {
        for (short[] f : vector) {
            wipe(f);
        }
    }

    /** Writes ByteEncode_12 of a vector in [0, q) to the start of {@code out}. */
    static void encodeVector(short[][] vector, byte[] out) {
        for (int i = 0; i < vector.length; i++) {
            ByteCodec.encode(12, vector[i], out, POLYNOMIAL_SIZE * i);
        }
    }

    /** Reads a vector from the start of {@code in}, and tells whether all its coefficients are below q. */
    @Declassified("whether a key is well-formed is public")
    static boolean decodeVector(@Sensitive byte[] in, short[][] vector) {
        int outside = 0;
        for (int i = 0; i < vector.length; i++) {
            ByteCodec.decode(12, in, POLYNOMIAL_SIZE * i, vector[i]);
            outside |= outsideMask(vector[i], 0, Field.Q - 1);
        }
        return isClear(outside);
    }

    /** Returns -1 if any coefficient is outside [low, high], and otherwise 0. */
    static int outsideMask(short[] f, int low, int high) {
        int outside = 0;
        for (int i = 0; i < N; i++) {
            outside |= (f[i] - low) | (high - f[i]);
        }
        return outside >> 31;
    }

    @Declassified(value = "it turns the verdict on a whole key into a boolean", scope = Declassified.Scope.BODY)
    static boolean isClear(int mask) {
        return mask == 0;
    }
}
