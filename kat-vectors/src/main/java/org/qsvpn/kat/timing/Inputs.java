package org.qsvpn.kat.timing;

import java.util.SplittableRandom;

/** The inputs of one trial: fresh arrays, with fixed or random content. */
record Inputs(boolean fixed, SplittableRandom random) {
    /** Returns a copy of {@code whenFixed}, or as many random bytes. */
    byte[] bytes(byte[] whenFixed) {
        byte[] bytes = new byte[whenFixed.length];
        random.nextBytes(bytes);
        int keep = fixed ? 0 : -1;
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) ((bytes[i] & keep) | (whenFixed[i] & ~keep));
        }
        return bytes;
    }

    /** Returns 256 zeros, or as many random numbers of magnitude below {@code bound}. */
    int[] polynomial(int bound) {
        int[] coefficients = new int[256];
        int keep = fixed ? 0 : -1;
        for (int i = 0; i < coefficients.length; i++) {
            coefficients[i] = random.nextInt(1 - bound, bound) & keep;
        }
        return coefficients;
    }

    /** Returns {@code whenFixed}, or a random number in a range. */
    double number(double whenFixed, double least, double most) {
        double drawn = random.nextDouble(least, most);
        return fixed ? whenFixed : drawn;
    }
}
