package org.qsvpn.pqc.internal.falcon;

/** Rounding and comparison without the branches that Math.rint and Math.floor take until C2 has compiled them. */
final class Doubles {
    /** Adding this leaves no fraction bits, and puts the integer part in the low bits of the significand. */
    private static final double ROUNDER = 0x1.8p52;

    private Doubles() {}

    /** Returns the nearest integer, ties to even, for |x| below 2^31 - 1. */
    static int round(double x) {
        return (int) Double.doubleToRawLongBits(x + ROUNDER);
    }

    /** Returns the floor, for |x| below 2^31 - 1. */
    static int floor(double x) {
        double nearest = (x + ROUNDER) - ROUNDER;
        // Adding zero turns minus zero into plus zero.
        return round(x) + (int) (Double.doubleToRawLongBits((x + 0.0) - nearest) >> 63);
    }

    /** Returns the mask for |x| < bound, which is false of NaN. Non-negative doubles are ordered as their bits are. */
    static int withinMask(double x, double bound) {
        return (int) (((Double.doubleToRawLongBits(x) & Long.MAX_VALUE) - Double.doubleToRawLongBits(bound)) >> 63);
    }
}
