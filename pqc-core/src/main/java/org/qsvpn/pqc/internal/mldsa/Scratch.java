package org.qsvpn.pqc.internal.mldsa;

import static org.qsvpn.pqc.internal.mldsa.Field.N;

import java.util.Arrays;

/** A polynomial's worth of numbers for a kernel, of whichever types its twin works in. It belongs to one operation. */
public final class Scratch {
    private static final int[] NO_INTS = {};
    private static final long[] NO_LONGS = {};
    private static final double[] NO_DOUBLES = {};

    private int[] ints = NO_INTS;
    private long[] longs = NO_LONGS;
    private double[] doubles = NO_DOUBLES;

    /** Makes one that allocates on first use. */
    public Scratch() {}

    int[] ints() {
        if (ints.length == 0) {
            ints = new int[N];
        }
        return ints;
    }

    long[] longs() {
        if (longs.length == 0) {
            longs = new long[N];
        }
        return longs;
    }

    double[] doubles() {
        if (doubles.length == 0) {
            doubles = new double[N];
        }
        return doubles;
    }

    void wipe() {
        Arrays.fill(ints, 0);
        Arrays.fill(longs, 0);
        Arrays.fill(doubles, 0);
    }
}
