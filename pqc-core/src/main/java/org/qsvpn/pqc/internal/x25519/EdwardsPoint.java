package org.qsvpn.pqc.internal.x25519;

import static org.qsvpn.pqc.internal.x25519.Field25519.multiply;
import static org.qsvpn.pqc.internal.x25519.Field25519.subtract;

/** A running sum on edwards25519, in extended coordinates: x = X / Z, y = Y / Z and x y = T / Z, all tight. */
final class EdwardsPoint {
    final long[] x = Field25519.of(0);
    final long[] y = Field25519.of(1);
    final long[] z = Field25519.of(1);
    private final long[] t = Field25519.of(0);
    private final long[] e = Field25519.of(0);
    private final long[] f = Field25519.of(0);
    private final long[] g = Field25519.of(0);
    private final long[] h = Field25519.of(0);

    /** Adds an affine point, given as y + x, y - x and 2 d x y. The formula is complete (RFC 8032, 5.1.4). */
    void add(long[] yPlusX, long[] yMinusX, long[] xy2d) {
        subtract(y, x, e);
        Field25519.add(y, x, h);
        multiply(e, yMinusX, x); // A
        multiply(h, yPlusX, y); // B
        multiply(t, xy2d, t); // C
        Field25519.add(z, z, z); // D
        subtract(y, x, e);
        Field25519.add(y, x, h);
        subtract(z, t, f);
        Field25519.add(z, t, g);
        multiply(e, f, x);
        multiply(g, h, y);
        multiply(e, h, t);
        multiply(f, g, z);
    }

    /** Writes u = (1 + y) / (1 - y), the point's image on Curve25519 (RFC 7748, 4.1), and wipes the point. */
    void finish(byte[] out) {
        Field25519.add(z, y, e);
        subtract(z, y, f);
        Field25519.invert(f, f);
        multiply(e, f, e);
        Field25519.encode(e, out);
        Field25519.wipe(x, y, z, t, e, f, g, h);
    }
}
