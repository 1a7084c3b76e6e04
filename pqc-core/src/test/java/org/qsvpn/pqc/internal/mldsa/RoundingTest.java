package org.qsvpn.pqc.internal.mldsa;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.qsvpn.pqc.internal.mldsa.Field.Q;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RoundingTest {
    @ParameterizedTest
    @EnumSource(names = {"ML_DSA_44", "ML_DSA_65"})
    void decomposesEveryValue(MlDsaParameters p) {
        for (int r = 0; r < Q; r++) {
            assertEquals(PlainMlDsa.highBits(p, r), Rounding.highBits(p, r));
            assertEquals(PlainMlDsa.lowBits(p, r), Rounding.lowBits(p, r));
            assertEquals(PlainMlDsa.useHint(p, r), Rounding.useHintVartime(p, r));
        }
    }

    @Test
    void splitsEveryValueAtTwoToTheThirteenth() {
        for (int r = 1 - Q; r < Q; r++) {
            int r0 = PlainMlDsa.centred(Math.floorMod(r, Q), 8192);
            assertEquals(r0, Rounding.power2RoundLow(r));
            assertEquals((Math.floorMod(r, Q) - r0) / 8192, Rounding.power2RoundHigh(r));
        }
    }
}
