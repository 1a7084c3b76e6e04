package org.qsvpn.kat.timing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class WelchTest {
    @Test
    void matchesTheFormula() {
        // Means 2 and 6, variances 1 and 4, three samples each.
        boolean[] fixed = {true, true, true, false, false, false};
        assertEquals(-4 / Math.sqrt(5.0 / 3), Welch.t(new long[] {1, 2, 3, 4, 6, 8}, fixed, Long.MAX_VALUE), 1e-12);
    }

    @Test
    void findsASmallShiftUnderHugeOutliersAndNoShiftWhereThereIsNone() {
        assertTrue(strongest(3) > Timing.THRESHOLD);
        assertTrue(Math.abs(strongest(0)) < Timing.THRESHOLD);
    }

    private static double strongest(int shift) {
        SplittableRandom random = new SplittableRandom(1);
        long[] times = new long[50_000];
        boolean[] fixed = new boolean[times.length];
        for (int i = 0; i < times.length; i++) {
            fixed[i] = random.nextBoolean();
            times[i] = 1000L + random.nextInt(100) + (fixed[i] ? shift : 0) + (random.nextInt(50) == 0 ? 1_000_000 : 0);
        }
        return Welch.strongest(times, fixed);
    }
}
