package org.qsvpn.pqc.falcon;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.qsvpn.testing.SeededRandom;

class FalconFuzzerTest {
    @Test
    void inputsOfAnyLengthGiveOnlyTheDocumentedErrors() {
        SeededRandom random = new SeededRandom(1);
        for (int length = 0; length <= 2400; length += length < 64 ? 1 : 16) {
            FalconFuzzer.fuzzerTestOneInput(random.bytes(length));
        }
        for (int length : new int[] {617, 666, 752, 897, 1193, 1280, 1281, 1462, 1793, 2305}) {
            for (int header : new int[] {0x09, 0x0A, 0x39, 0x3A, 0x59, 0x5A}) {
                for (int fill : new int[] {0, 1, 0x80, 0xFF}) {
                    byte[] input = new byte[length];
                    Arrays.fill(input, (byte) fill);
                    input[0] = (byte) header;
                    FalconFuzzer.fuzzerTestOneInput(input);
                }
            }
        }
    }
}
