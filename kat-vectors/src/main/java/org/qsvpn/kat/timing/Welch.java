package org.qsvpn.kat.timing;

import java.util.Arrays;

/** Welch's t-test of two classes of times. */
final class Welch {
    /** The slowest times are interrupts and collections, so the test is made below each of these quantiles. */
    private static final double[] CROPS = {0.5, 0.9, 0.99};

    private Welch() {}

    /** Returns the t of greatest magnitude over the crops. */
    static double strongest(long[] times, boolean[] fixed) {
        long[] sorted = times.clone();
        Arrays.sort(sorted);
        double strongest = 0;
        for (double crop : CROPS) {
            // Clamping, unlike dropping, keeps a class that lies wholly above the crop.
            double t = t(times, fixed, sorted[(int) (crop * (sorted.length - 1))]);
            strongest = Math.abs(t) > Math.abs(strongest) ? t : strongest;
        }
        return strongest;
    }

    static double t(long[] times, boolean[] fixed, long ceiling) {
        double[] count = new double[2];
        double[] mean = new double[2];
        double[] squares = new double[2];
        for (int i = 0; i < times.length; i++) {
            int group = fixed[i] ? 0 : 1;
            double time = (double) Math.min(times[i], ceiling);
            double step = time - mean[group];
            mean[group] += step / ++count[group];
            squares[group] += step * (time - mean[group]);
        }
        double variance = squares[0] / (count[0] - 1) / count[0] + squares[1] / (count[1] - 1) / count[1];
        double difference = mean[0] - mean[1];
        // A coarse clock can give each class one constant time.
        return count[0] < 2 || count[1] < 2 ? 0 : difference / Math.sqrt(Math.max(variance, 1e-9));
    }
}
