package org.qsvpn.x509.fuzz;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.qsvpn.x509.path.Purpose;

/** A short, seeded run of each fuzz target. */
class FuzzTargetsTest {
    private static final int CHANGES_PER_SEED = 60;

    @Test
    void theSeedsReachTheEndOfTheValidator() throws Exception {
        var chain = Seeds.VALIDATOR.validate(
                List.of(Seeds.LEAF, Seeds.CA), Purpose.TLS_SERVER, Seeds.TIME, "www.example.org");
        assertEquals(3, chain.certificates().size());
    }

    @Test
    void changedSeedsFailOnlyWithCheckedExceptions() throws Exception {
        Random random = new Random(1);
        for (byte[] seed : Seeds.all()) {
            for (int i = 0; i < CHANGES_PER_SEED; i++) {
                byte[] input = i == 0 ? seed : changed(seed, random);
                assertDoesNotThrow(
                        () -> {
                            DerFuzzer.fuzzerTestOneInput(input);
                            PemFuzzer.fuzzerTestOneInput(input);
                            CertificateFuzzer.fuzzerTestOneInput(input);
                        },
                        () -> HexFormat.of().formatHex(input));
            }
        }
    }

    private static byte[] changed(byte[] seed, Random random) {
        byte[] input = Arrays.copyOf(seed, random.nextInt(10) == 0 ? 1 + random.nextInt(seed.length + 4) : seed.length);
        int at = random.nextInt(Math.min(input.length, 600));
        input[at] = (byte) (random.nextBoolean() ? random.nextInt(256) : input[at] + random.nextInt(3) - 1);
        return input;
    }
}
