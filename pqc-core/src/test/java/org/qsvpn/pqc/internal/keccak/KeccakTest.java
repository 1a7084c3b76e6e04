package org.qsvpn.pqc.internal.keccak;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class KeccakTest {
    private final Random random = new Random(1);

    @Test
    void sha3AgreesWithTheJdkAtEveryLengthAndSplit() throws Exception {
        var sponges =
                Map.of(224, Keccak.sha3_224(), 256, Keccak.sha3_256(), 384, Keccak.sha3_384(), 512, Keccak.sha3_512());
        for (int bits : new int[] {224, 256, 384, 512}) {
            Keccak sponge = sponges.get(bits);
            for (int length = 0; length < 450; length++) {
                byte[] message = bytes(length);
                int split = random.nextInt(length + 1);
                sponge.absorb(message, 0, split).update(message, split, length - split);
                assertArrayEquals(MessageDigest.getInstance("SHA3-" + bits).digest(message), sponge.squeeze(bits / 8));
                sponge.wipe();
            }
        }
    }

    @Test
    void shakeOfNothingHasThePublishedValue() {
        assertEquals(
                "7f9c2ba4e88f827d", HexFormat.of().formatHex(Keccak.shake128().squeeze(8)));
        assertEquals(
                "46b9dd2b0ba88d13", HexFormat.of().formatHex(Keccak.shake256().squeeze(8)));
    }

    @Test
    void everyWayOfSqueezingGivesOneStream() {
        for (int length = 0; length < 340; length++) {
            byte[] message = bytes(length);
            assertStream(Keccak.shake128(), message, PlainKeccak.sponge(168, 0x1F, message, 600));
            assertStream(Keccak.shake256(), message, PlainKeccak.sponge(136, 0x1F, message, 600));
        }
    }

    private void assertStream(Keccak sponge, byte[] message, byte[] expected) {
        for (byte b : message) {
            sponge.absorbByte(b);
        }
        ByteBuffer out = ByteBuffer.allocate(900).order(ByteOrder.LITTLE_ENDIAN);
        while (out.position() < expected.length) {
            switch (random.nextInt(4)) {
                case 0 -> out.put((byte) sponge.squeezeByte());
                case 1 -> out.put(sponge.squeeze(random.nextInt(200)));
                default -> out.putLong(sponge.squeezeLong());
            }
        }
        assertArrayEquals(expected, Arrays.copyOf(out.array(), expected.length));
    }

    @Test
    void aCopyGoesOnIndependently() {
        Keccak original = Keccak.shake256().absorb(bytes(150));
        Keccak absorbing = original.copy();
        byte[] expected = original.squeeze(10);
        Keccak squeezing = original.copy();
        byte[] next = original.squeeze(200);
        original.wipe();
        assertArrayEquals(expected, absorbing.squeeze(10));
        assertArrayEquals(next, squeezing.squeeze(200));
    }

    @Test
    void refusesMisuse() {
        Keccak sponge = Keccak.shake128();
        assertThrows(IndexOutOfBoundsException.class, () -> sponge.absorb(new byte[4], 2, 3));
        assertThrows(IndexOutOfBoundsException.class, () -> sponge.squeeze(new byte[4], 0, -1));
        sponge.squeeze(0);
        assertThrows(IllegalStateException.class, () -> sponge.absorb(new byte[1]));
        assertThrows(IllegalStateException.class, () -> sponge.absorbByte(1));
    }

    private byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
