package org.qsvpn.pqc.internal.sntrup;

import java.security.SecureRandom;
import org.qsvpn.pqc.internal.SystemRandom;
import org.qsvpn.pqc.internal.keccak.Keccak;
import org.qsvpn.pqc.internal.keccak.LittleEndian;
import org.qsvpn.pqc.internal.kem.Wipe;

/** Random polynomials with coefficients -1, 0 and 1. Each takes one draw of a 32-bit word for each coefficient. */
final class Sampling {
    private static final int SEED_SIZE = 32;

    private Sampling() {}

    /** Small_random. */
    static int[] small(int p, SecureRandom random) {
        long[] words = draw(p, random);
        int[] polynomial = new int[p];
        for (int i = 0; i < p; i++) {
            polynomial[i] = (int) ((3 * (words[i] & 0x3FFF_FFFF)) >> 30) - 1;
        }
        Wipe.all(words);
        return polynomial;
    }

    /** Short_random: exactly w coefficients are not zero. They ride in the low bits of words that are then sorted. */
    static int[] ofWeight(int p, int w, SecureRandom random) {
        long[] words = draw(p, random);
        for (int i = 0; i < p; i++) {
            words[i] = i < w ? words[i] & ~1 : (words[i] & ~3) | 1;
        }
        sort(words);
        int[] polynomial = new int[p];
        for (int i = 0; i < p; i++) {
            polynomial[i] = (int) (words[i] & 3) - 1;
        }
        Wipe.all(words);
        return polynomial;
    }

    /** Batcher's merge exchange, whose comparisons do not depend on the values. No difference may overflow. */
    static void sort(long[] values) {
        int top = Integer.highestOneBit(values.length - 1);
        for (int bit = top; bit > 0; bit >>= 1) {
            order(values, bit, 0, bit);
            for (int span = top; span > bit; span >>= 1) {
                order(values, bit, bit, span - bit);
            }
        }
    }

    /** Orders each value whose index has {@code bit} as {@code wanted} has it, with the one {@code distance} on. */
    private static void order(long[] values, int bit, int wanted, int distance) {
        for (int i = wanted; i < values.length - distance; i += 1 + (((i + 1) ^ wanted) & bit)) {
            long difference = values[i + distance] - values[i];
            long excess = difference & (difference >> 63);
            values[i] += excess;
            values[i + distance] -= excess;
        }
    }

    private static long[] draw(int count, SecureRandom random) {
        byte[] bytes = drawBytes(Integer.BYTES * count, random);
        long[] words = new long[count];
        for (int i = 0; i < count; i++) {
            words[i] = Integer.toUnsignedLong(LittleEndian.getInt(bytes, Integer.BYTES * i));
        }
        Wipe.all(bytes);
        return words;
    }

    /** The platform's generator takes five times as long as SHAKE256. A caller's own is asked for every byte. */
    private static byte[] drawBytes(int length, SecureRandom random) {
        byte[] drawn = new byte[random == SystemRandom.INSTANCE ? SEED_SIZE : length];
        random.nextBytes(drawn);
        if (drawn.length == length) {
            return drawn;
        }
        Keccak stream = Keccak.shake256().absorb(drawn);
        byte[] bytes = stream.squeeze(length);
        stream.wipe();
        Wipe.all(drawn);
        return bytes;
    }
}
