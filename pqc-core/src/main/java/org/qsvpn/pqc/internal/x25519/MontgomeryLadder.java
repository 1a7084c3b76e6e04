package org.qsvpn.pqc.internal.x25519;

import static org.qsvpn.pqc.internal.x25519.Field25519.multiply;
import static org.qsvpn.pqc.internal.x25519.Field25519.square;
import static org.qsvpn.pqc.internal.x25519.Field25519.subtract;

/** Multiplies any point of Curve25519 or its twist (RFC 7748, section 5, whose names the variables have). */
final class MontgomeryLadder {
    private static final long A24 = 121665;

    private final long[] x1;
    private final long[] x2 = Field25519.of(1);
    private final long[] z2 = Field25519.of(0);
    private final long[] x3;
    private final long[] z3 = Field25519.of(1);
    private final long[] a = Field25519.of(0);
    private final long[] b = Field25519.of(0);
    private final long[] e = Field25519.of(0);

    private MontgomeryLadder(long[] u) {
        x1 = u;
        x3 = u.clone();
    }

    /** Writes the u-coordinate of the clamped scalar k times the point u. */
    static void scalarMultiply(byte[] k, long[] u, byte[] out) {
        new MontgomeryLadder(u).run(k, out);
    }

    private void run(byte[] k, byte[] out) {
        long swap = 0;
        for (int t = 254; t >= 0; t--) {
            long bit = k[t >> 3] >> (t & 7) & 1;
            step(-(swap ^ bit));
            swap = bit;
        }
        // A clamped scalar is even, so no last swap is due.
        Field25519.invert(z2, z2);
        multiply(x2, z2, x2);
        Field25519.encode(x2, out);
        Field25519.wipe(x2, z2, x3, z3, a, b, e);
    }

    /**
     * Sets point 3 to the sum of the two, and point 2 to the double of itself or, if the mask is -1, of point 3. The sum
     * is symmetric, so this is the RFC's swap and step. Neighbouring products are independent, so that they overlap.
     */
    private void step(long swapMask) {
        Field25519.butterfly(x2, z2); // A, B
        Field25519.butterfly(x3, z3); // C, D
        Field25519.select(swapMask, x3, x2, a);
        Field25519.select(swapMask, z3, z2, b);
        multiply(x3, z2, x3); // CB
        multiply(z3, x2, z3); // DA
        square(a, a); // AA
        square(b, b); // BB
        Field25519.butterfly(x3, z3);
        subtract(a, b, e);
        square(z3, z3);
        square(x3, x3);
        Field25519.multiplySmallAndAdd(e, A24, a, z2);
        multiply(a, b, x2);
        multiply(x1, z3, z3);
        multiply(e, z2, z2);
    }
}
