package org.qsvpn.pqc.internal.hqc;

/** GF(256) without tables. Elements are in [0, 256), and XOR adds them. */
final class Gf256 {
    static final int ALPHA = 2;

    /** x^8 + x^4 + x^3 + x^2 + 1. */
    private static final int MODULUS = 0x11D;

    private Gf256() {}

    static int multiply(int a, int b) {
        assert (a | b) >>> 8 == 0;
        int product = 0;
        int multiple = b;
        for (int bit = 0; bit < 8; bit++) {
            product ^= multiple & -((a >> bit) & 1);
            multiple = (multiple << 1) ^ (MODULUS & -(multiple >> 7));
        }
        return product;
    }

    /** Returns a^254 = a^2 a^4 ... a^128: the inverse of a, or 0 for 0. */
    static int invert(int a) {
        int square = a;
        int product = 1;
        for (int i = 1; i < 8; i++) {
            square = multiply(square, square);
            product = multiply(product, square);
        }
        return product;
    }

    /** Returns the value at each point of a polynomial whose lowest coefficient comes first. */
    static int[] evaluate(int[] polynomial, int[] points) {
        int[] values = new int[points.length];
        // Horner's rule at all points abreast, so that no product waits for the one before it.
        for (int i = polynomial.length - 1; i >= 0; i--) {
            for (int j = 0; j < points.length; j++) {
                values[j] = multiply(values[j], points[j]) ^ polynomial[i];
            }
        }
        return values;
    }
}
