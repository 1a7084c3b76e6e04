package org.qsvpn.pqc.internal.mldsa;

import static org.qsvpn.pqc.internal.mldsa.Field.N;

import org.qsvpn.pqc.internal.keccak.LittleEndian;

/** Polynomials as little-endian fields of 3 to 24 bits (FIPS 204, Algorithms 16 to 19). Branches follow positions only. */
final class BitPacking {
    private BitPacking() {}

    /** Returns the size of a packed polynomial, which is a multiple of 4 bytes. */
    static int size(int bits) {
        return N / Byte.SIZE * bits;
    }

    /** Writes the fields base + sign * w, which must be in [0, 2^bits). */
    static void pack(int[] w, int base, int sign, int bits, byte[] out, int offset) {
        int position = offset;
        long window = 0;
        int held = 0;
        for (int i = 0; i < N; i++) {
            int field = base + sign * w[i];
            assert field >>> bits == 0;
            window |= (long) field << held;
            held += bits;
            if (held >= Integer.SIZE) {
                LittleEndian.putInt(out, position, (int) window);
                position += Integer.BYTES;
                window >>>= Integer.SIZE;
                held -= Integer.SIZE;
            }
        }
    }

    /** BitUnpack: sets each coefficient to top minus its field. */
    static void bitUnpack(byte[] in, int offset, int top, int bits, int[] w) {
        int mask = (1 << bits) - 1;
        int position = offset;
        long window = 0;
        int held = 0;
        for (int i = 0; i < N; i++) {
            if (held < bits) {
                window |= Integer.toUnsignedLong(LittleEndian.getInt(in, position)) << held;
                position += Integer.BYTES;
                held += Integer.SIZE;
            }
            w[i] = top - ((int) window & mask);
            window >>>= bits;
            held -= bits;
        }
    }
}
