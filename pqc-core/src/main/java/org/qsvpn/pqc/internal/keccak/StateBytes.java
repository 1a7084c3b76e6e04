package org.qsvpn.pqc.internal.keccak;

/** Byte access to a state whose word w is {@code words[first + w * stride]}. Positions count bytes of that state. */
final class StateBytes {
    private StateBytes() {}

    static void xorByte(long[] words, int first, int stride, int position, int value) {
        words[first + (position >> 3) * stride] ^= (value & 0xFFL) << (8 * (position & 7));
    }

    static int readByte(long[] words, int first, int stride, int position) {
        return (int) (words[first + (position >> 3) * stride] >>> (8 * (position & 7))) & 0xFF;
    }

    static void xor(long[] words, int first, int stride, int position, byte[] data, int offset, int length) {
        int done = 0;
        for (; done < length && ((position + done) & 7) != 0; done++) {
            xorByte(words, first, stride, position + done, data[offset + done]);
        }
        for (int word = first + ((position + done) >> 3) * stride; done < length - 7; done += 8, word += stride) {
            words[word] ^= LittleEndian.getLong(data, offset + done);
        }
        for (; done < length; done++) {
            xorByte(words, first, stride, position + done, data[offset + done]);
        }
    }

    static void read(long[] words, int first, int stride, int position, byte[] out, int offset, int length) {
        int done = 0;
        for (; done < length && ((position + done) & 7) != 0; done++) {
            out[offset + done] = (byte) readByte(words, first, stride, position + done);
        }
        for (int word = first + ((position + done) >> 3) * stride; done < length - 7; done += 8, word += stride) {
            LittleEndian.putLong(out, offset + done, words[word]);
        }
        for (; done < length; done++) {
            out[offset + done] = (byte) readByte(words, first, stride, position + done);
        }
    }
}
