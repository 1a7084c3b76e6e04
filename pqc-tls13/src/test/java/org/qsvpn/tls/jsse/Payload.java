package org.qsvpn.tls.jsse;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Random;

/** 100 MB that never repeat at a record's length, made and checked as a stream. */
final class Payload extends InputStream {
    static final long SIZE = 100_000_000;

    private static final byte[] BLOCK = new byte[1_000_003];

    static {
        new Random(1).nextBytes(BLOCK);
    }

    private long position;

    @Override
    public int read() {
        return position == SIZE ? -1 : BLOCK[(int) (position++ % BLOCK.length)] & 0xFF;
    }

    @Override
    public int read(byte[] target, int offset, int length) {
        if (position == SIZE) {
            return -1;
        }
        int from = (int) (position % BLOCK.length);
        int count = (int) Math.min(Math.min(length, BLOCK.length - from), SIZE - position);
        System.arraycopy(BLOCK, from, target, offset, count);
        position += count;
        return count;
    }

    /** Without this, Netty would send one byte to a record. */
    @Override
    public int available() {
        return (int) (SIZE - position);
    }

    /** Throws unless these are the payload's next bytes. */
    void expect(byte[] received, int length) throws IOException {
        byte[] expected = new byte[length];
        if (readNBytes(expected, 0, length) != length || !Arrays.equals(expected, 0, length, received, 0, length)) {
            throw new IOException("the data differ before byte " + position);
        }
    }

    /** Reads {@code in} to its end, throws where it differs from the payload, and returns its size. */
    static long check(InputStream in) throws IOException {
        Payload expected = new Payload();
        byte[] received = new byte[1 << 16];
        for (int count = in.read(received); count >= 0; count = in.read(received)) {
            expected.expect(received, count);
        }
        return expected.position;
    }

    long position() {
        return position;
    }
}
