package org.qsvpn.pqc.internal.x25519;

import static org.qsvpn.pqc.internal.x25519.Field25519.add;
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
    private final long[] c = Field25519.of(0);
    private final long[] d = Field25519.of(0);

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
            Field25519.swapIf(-(swap ^ bit), x2, x3);
            Field25519.swapIf(-(swap ^ bit), z2, z3);
            swap = bit;
            step();
        }
        // A clamped scalar is even, so no last swap is due.
        Field25519.invert(z2, z2);
        multiply(x2, z2, x2);
        Field25519.encode(x2, out);
        Field25519.wipe(x2, z2, x3, z3, a, b, c, d);
    }

    /** Doubles point 2, and adds it to point 3. Neighbouring products are independent, so that they overlap. */
    private void step() {
        add(x2, z2, a);
        subtract(x2, z2, b);
        add(x3, z3, c);
        subtract(x3, z3, d);
        multiply(d, a, d); // DA
        multiply(c, b, c); // CB
        square(a, a); // AA
        square(b, b); // BB
        add(d, c, x3);
        subtract(d, c, z3);
        subtract(a, b, c); // E
        square(z3, z3);
        Field25519.multiplySmall(c, A24, d);
        square(x3, x3);
        add(a, d, d);
        multiply(a, b, x2);
        multiply(x1, z3, z3);
        multiply(c, d, z2);
    }
}
