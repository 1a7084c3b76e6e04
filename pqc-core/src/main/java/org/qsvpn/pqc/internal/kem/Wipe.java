package org.qsvpn.pqc.internal.kem;

import java.util.Arrays;

/** Zeroes scratch arrays. */
public final class Wipe {
    private Wipe() {}

    public static void all(byte[]... arrays) {
        for (byte[] array : arrays) {
            Arrays.fill(array, (byte) 0);
        }
    }

    public static void all(short[]... arrays) {
        for (short[] array : arrays) {
            Arrays.fill(array, (short) 0);
        }
    }

    public static void all(int[]... arrays) {
        for (int[] array : arrays) {
            Arrays.fill(array, 0);
        }
    }

    public static void all(long[]... arrays) {
        for (long[] array : arrays) {
            Arrays.fill(array, 0L);
        }
    }
}
