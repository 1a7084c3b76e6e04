package org.qsvpn.tls;

import org.junit.jupiter.api.Test;
import org.qsvpn.testing.SeededRandom;

/** A short seeded run of both fuzz targets, which hold the assertions. */
class EngineFuzzerTest {
    @Test
    void bothEnginesSurviveRandomEdits() {
        SeededRandom random = new SeededRandom(9846);
        for (int i = 0; i < 300; i++) {
            byte[] input = random.bytes(6 + random.nextInt(8));
            ClientEngineFuzzer.fuzzerTestOneInput(input);
            ServerEngineFuzzer.fuzzerTestOneInput(input);
        }
    }
}
