package org.qsvpn.pqc.internal.mldsa;

import static org.qsvpn.pqc.internal.mldsa.Field.N;

import java.util.Arrays;

/** A polynomial's worth of wide numbers for a kernel, of whichever type its twin works in. It belongs to one operation. */
public final class Scratch {
    private static final long[] NO_LONGS = {};
    private static final double[] NO_DOUBLES = {};

    private long[] longs = NO_LONGS;
    private double[] doubles = NO_DOUBLES;

    /** Makes one that allocates on first use. */
    public Scratch() {}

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
        Arrays.fill(longs, 0);
        Arrays.fill(doubles, 0);
    }
}
