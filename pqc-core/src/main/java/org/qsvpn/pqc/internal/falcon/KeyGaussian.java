package org.qsvpn.pqc.internal.falcon;

import org.qsvpn.pqc.internal.Declassified;
import org.qsvpn.pqc.internal.keccak.Keccak;

/** Draws f or g, with the deviation 1.17 sqrt(q / 2n). A unit sample has the deviation of n = 1024. */
final class KeyGaussian {
    /** 2^63 times the chance of 0. */
    static final long ZERO = 1283868770400643928L;

    /** Entry k is 2^63 times the chance that a sample which is not 0 exceeds k + 1 in magnitude. */
    static final long[] TAIL = {
        6416574995475331444L,
        4078260278032692663L,
        2353523259288686585L,
        1227179971273316331L,
        575931623374121527L,
        242543240509105209L,
        91437049221049666L,
        30799446349977173L,
        9255276791179340L,
        2478152334826140L,
        590642893610164L,
        125206034929641L,
        23590435911403L,
        3948334035941L,
        586753615614L,
        77391054539L,
        9056793210L,
        940121950L,
        86539696L,
        7062824L,
        510971L,
        32764L,
        1862L,
        94L,
        4L
    };

    private static final int UNIT_DEGREE = 1024;

    private KeyGaussian() {}

    /** Fills a polynomial with coefficients whose sum is odd, which makes its resultant odd. */
    static void sample(Keccak shake, byte[] polynomial) {
        int units = UNIT_DEGREE / polynomial.length;
        int last = polynomial.length - 1;
        int sum = 0;
        for (int j = 0; j < last; j++) {
            polynomial[j] = coefficient(shake, units);
            sum += polynomial[j];
        }
        do {
            polynomial[last] = coefficient(shake, units);
        } while (isEven(sum + polynomial[last]));
    }

    @Declassified("a rejection decision: the number of draws is as likely for one parity of the rest as for the other")
    private static boolean isEven(int sum) {
        return Verdict.isSet((sum & 1) - 1);
    }

    /** Returns a sum of one or two unit samples, each at most 26 in magnitude. */
    private static byte coefficient(Keccak shake, int units) {
        int sum = 0;
        for (int i = 0; i < units; i++) {
            long first = shake.squeezeLong();
            sum += unitSample(first, shake.squeezeLong());
        }
        return (byte) sum;
    }

    static int unitSample(long signAndZero, long tail) {
        long uniform = tail & Long.MAX_VALUE;
        long magnitude = 1;
        for (long threshold : TAIL) {
            magnitude += (uniform - threshold) >>> 63;
        }
        magnitude &= ~((signAndZero & Long.MAX_VALUE) - ZERO) >> 63;
        long sign = signAndZero >> 63;
        return (int) ((magnitude ^ sign) - sign);
    }
}
