package org.qsvpn.pqc.internal.falcon;

import org.qsvpn.pqc.internal.ConstantTime;
import org.qsvpn.pqc.internal.Declassified;
import org.qsvpn.pqc.internal.SecretFlow;
import org.qsvpn.pqc.internal.Sensitive;

/**
 * 3.9.3: samples an integer from a discrete Gaussian. The number of tries is independent of the centre, the deviation and
 * the result (Howe, Prest, Ricosset and Rossi, "Isochronous Gaussian Sampling").
 */
@SecretFlow
public final class SamplerZ {
    /** 1 / (2 sigma_max^2), with sigma_max = 1.8205. */
    private static final double HALF_INVERSE_MAX_VARIANCE = 0.15086504887537272;

    private static final double LN_2 = 0.6931471805599453;
    private static final double INVERSE_LN_2 = 1.4426950408889634;

    private static final int HALF_BITS = 36;

    /** The top 36 bits of the reverse cumulative distribution table (Table 3.1). */
    private static final long[] RCDT_HIGH = {
        0xA3F7F42EDL,
        0x54D32B181L,
        0x227DCDD09L,
        0x0AD175437L,
        0x0295846CAL,
        0x00774AC75L,
        0x001024DD5L,
        0x0001A1FFDL,
        0x00001F80DL,
        0x000001C3FL,
        0x00000012CL,
        0x000000009L,
        0,
        0,
        0,
        0,
        0,
        0
    };

    /** Its low 36 bits. */
    private static final long[] RCDT_LOW = {
        0x3AC391802L, 0xF3F7DDB82L, 0x34829C1FFL, 0x7C7994AE4L, 0xEF33F1F6FL, 0x4ED74BD5FL, 0x42B776AE4L, 0xC65AD63DAL,
        0x88A7B6428L, 0xDB2040C69L, 0xF24D031FBL, 0x49F8B091FL, 0x3665DA998L, 0x00EBF6EBBL, 0x0002F5D7EL, 0x000007098L,
        0x0000000C6L, 0x000000001L
    };

    /** The coefficients of Algorithm 13, times 2^63, from the highest power down. The last is unsigned. */
    static final long[] EXP_COEFFICIENTS = {
        0x00000004741183A3L, 0x00000036548CFC06L, 0x0000024FDCBF140AL, 0x0000171D939DE045L, 0x0000D00CF58F6F84L,
        0x000680681CF796E3L, 0x002D82D8305B0FEAL, 0x011111110E066FD0L, 0x0555555555070F00L, 0x155555555581FF00L,
        0x400000000002B400L, 0x7FFFFFFFFFFF4800L, 0x8000000000000000L
    };

    private final double sigmaMin;
    private final RandomBytes random;

    /** Makes a sampler for deviations from {@code sigmaMin} to 1.8205. */
    public SamplerZ(double sigmaMin, RandomBytes random) {
        this.sigmaMin = sigmaMin;
        this.random = random;
    }

    /** Algorithm 15: returns a sample around mu, whose deviation is 1 / inverseSigma. */
    public int sample(@Sensitive double mu, @Sensitive double inverseSigma) {
        int floor = Doubles.floor(mu);
        double r = mu - floor;
        double halfInverseVariance = inverseSigma * inverseSigma * 0.5;
        double ccs = inverseSigma * sigmaMin;
        while (true) {
            long low = random.nextLong();
            int z0 = baseSampler(random.nextByte(), low);
            int b = random.nextByte() & 1;
            int z = b + (2 * b - 1) * z0;
            double x = (z - r) * (z - r) * halfInverseVariance - z0 * z0 * HALF_INVERSE_MAX_VARIANCE;
            if (berExp(x, ccs)) {
                return floor + z;
            }
        }
    }

    /** Algorithm 12: counts the table's entries above the 72-bit number top * 2^64 + rest. */
    static int baseSampler(int top, long rest) {
        long high = (long) top << (Long.SIZE - HALF_BITS) | rest >>> HALF_BITS;
        long low = rest & ((1L << HALF_BITS) - 1);
        long z0 = 0;
        for (int i = 0; i < RCDT_HIGH.length; i++) {
            z0 += (high - RCDT_HIGH[i] + ((low - RCDT_LOW[i]) >> 63)) >>> 63;
        }
        return (int) z0;
    }

    /** Algorithm 14: returns true with the chance ccs exp(-x), for x >= 0. */
    private boolean berExp(double x, double ccs) {
        int s = (int) (x * INVERSE_LN_2);
        double r = x - s * LN_2;
        int cappedS = (s | (63 - s) >> 31) & 63;
        return isBelow((2 * approxExp(r, ccs) - 1) >>> cappedS);
    }

    /** Tells whether a uniform 64-bit number is below the threshold, drawing only the bytes that decide it. */
    @Declassified("a rejection decision, whose chance is the same for every centre and deviation")
    private boolean isBelow(long threshold) {
        for (int shift = Long.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
            int difference = random.nextByte() - ((int) (threshold >>> shift) & 0xFF);
            if (!ties(difference)) {
                return Verdict.isSet(difference >> 31);
            }
        }
        return false;
    }

    @Declassified("a uniform byte ties with the chance 1/256 whatever the threshold is")
    private static boolean ties(int difference) {
        return Verdict.isSet(ConstantTime.zeroMask(difference));
    }

    /** Algorithm 13: returns about 2^63 ccs exp(-x), unsigned, for x in [0, ln 2] and ccs in [0, 1]. */
    static long approxExp(double x, double ccs) {
        // Rounding can leave x just below zero. The reference code then drops the sign bit too.
        long z = (long) (x * 0x1p63) & Long.MAX_VALUE;
        long y = EXP_COEFFICIENTS[0];
        for (int i = 1; i < EXP_COEFFICIENTS.length; i++) {
            y = EXP_COEFFICIENTS[i] - multiplyFractions(z, y);
        }
        // Only the last step can take y to 2^63.
        long scale = (long) (ccs * 0x1p63);
        return multiplyFractions(scale, y & Long.MAX_VALUE) + (scale & y >> 63);
    }

    /** Returns floor(ab / 2^63). No factor may be negative: Java 17's multiplyHigh branches on signs until C2 has it. */
    private static long multiplyFractions(long a, long b) {
        assert (a | b) >= 0;
        return Math.multiplyHigh(a, b) << 1 | (a * b) >>> 63;
    }
}
