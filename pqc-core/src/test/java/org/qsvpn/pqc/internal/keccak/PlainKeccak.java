package org.qsvpn.pqc.internal.keccak;

import java.util.Arrays;

/** Keccak as FIPS 202 states it, with loops and no tables. */
final class PlainKeccak {
    private PlainKeccak() {}

    static byte[] sponge(int rate, int suffix, byte[] message, int length) {
        byte[] padded = Arrays.copyOf(message, (message.length / rate + 1) * rate);
        padded[message.length] = (byte) suffix;
        padded[padded.length - 1] |= (byte) 0x80;
        long[] a = new long[25];
        for (int i = 0; i < padded.length; i++) {
            a[i % rate / 8] ^= (padded[i] & 0xFFL) << (i % 8 * 8);
            if (i % rate == rate - 1) {
                permute(a);
            }
        }
        byte[] out = new byte[length];
        for (int i = 0; i < length; i++) {
            out[i] = (byte) (a[i % rate / 8] >> (i % 8 * 8));
            if (i % rate == rate - 1) {
                permute(a);
            }
        }
        return out;
    }

    static void permute(long[] a) {
        for (int round = 0; round < 24; round++) {
            long[] c = new long[5];
            for (int i = 0; i < 25; i++) {
                c[i % 5] ^= a[i];
            }
            for (int i = 0; i < 25; i++) {
                a[i] ^= c[(i + 4) % 5] ^ Long.rotateLeft(c[(i + 1) % 5], 1);
            }
            for (int t = 0, x = 1, y = 0; t < 24; t++) {
                a[x + 5 * y] = Long.rotateLeft(a[x + 5 * y], (t + 1) * (t + 2) / 2);
                int nextY = (2 * x + 3 * y) % 5;
                x = y;
                y = nextY;
            }
            long[] b = new long[25];
            for (int i = 0; i < 25; i++) {
                b[i] = a[(i % 5 + 3 * (i / 5)) % 5 + 5 * (i % 5)];
            }
            for (int i = 0; i < 25; i++) {
                int row = i - i % 5;
                a[i] = b[i] ^ (~b[row + (i + 1) % 5] & b[row + (i + 2) % 5]);
            }
            a[0] ^= RoundConstants.IOTA[round];
        }
    }
}
