package org.qsvpn.pqc.internal.sntrup;

/** Arithmetic modulo an odd prime below 2^13, without division. */
final class Modulus {
    static final Modulus THREE = new Modulus(3);

    final int value;
    final int half;

    /** 2^64 / value, rounded up. The quotient that it gives is exact for dividends below 2^51. */
    private final long reciprocal;

    /** Half the modulus, and a multiple of it that makes every argument positive. */
    private final long lift;

    Modulus(int value) {
        this.value = value;
        this.half = value / 2;
        this.reciprocal = Long.divideUnsigned(-1L, value) + 1;
        this.lift = half + ((long) value << 36);
    }

    /** Maps x, with |x| below 2^37, to [-half, half]. */
    int centre(long x) {
        long lifted = x + lift;
        return (int) (lifted - Math.multiplyHigh(lifted, reciprocal) * value) - half;
    }

    /** Fermat's little theorem. The exponent is public. */
    int invert(int x) {
        int power = 1;
        for (int bit = Integer.highestOneBit(value); bit > 0; bit >>= 1) {
            power = centre((long) power * power);
            if (((value - 2) & bit) != 0) {
                power = centre((long) power * x);
            }
        }
        return power;
    }

    /** Multiplies a polynomial by a number, in place. */
    int[] scale(int[] polynomial, int factor) {
        for (int i = 0; i < polynomial.length; i++) {
            polynomial[i] = centre((long) polynomial[i] * factor);
        }
        return polynomial;
    }
}
