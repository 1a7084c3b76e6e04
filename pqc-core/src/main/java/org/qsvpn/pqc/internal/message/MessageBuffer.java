package org.qsvpn.pqc.internal.message;

import java.util.Arrays;
import java.util.Objects;
import org.qsvpn.pqc.internal.Streams;

/** Holds a message for a scheme that cannot hash it as it arrives. */
public final class MessageBuffer implements Streams.Sink {
    /** The largest array that every JVM can make. */
    private static final int MAX_SIZE = Integer.MAX_VALUE - 8;

    private final int limit;
    private byte[] bytes = new byte[0];
    private int length;

    /** Makes an empty buffer that takes up to 2 GiB. */
    public MessageBuffer() {
        this(MAX_SIZE);
    }

    MessageBuffer(int limit) {
        this.limit = limit;
    }

    /**
     * Appends a piece.
     *
     * @throws IllegalStateException if the message would pass the limit or outgrow the heap; the buffer is then unchanged
     */
    @Override
    public void update(byte[] data, int offset, int count) {
        Objects.checkFromIndexSize(offset, count, data.length);
        if (count > limit - length) {
            throw tooLong("up to " + limit + " bytes");
        }
        if (count > bytes.length - length) {
            grow((int) Math.min(limit, Math.max(length + count, 2L * bytes.length)));
        }
        System.arraycopy(data, offset, bytes, length, count);
        length += count;
    }

    private void grow(int capacity) {
        try {
            bytes = Arrays.copyOf(bytes, capacity);
        } catch (OutOfMemoryError e) {
            // Only this one allocation has failed, and the message's length may be a stranger's choice.
            throw tooLong("and the heap has no room for it");
        }
    }

    private static IllegalStateException tooLong(String why) {
        return new IllegalStateException("this operation holds the message in memory, " + why
                + "; use a pre-hash, or verify from an InputStream");
    }

    /** Returns the array, not a copy, whose first {@link #length()} bytes are the message. */
    public byte[] array() {
        return bytes;
    }

    /** Returns the size of the message so far. */
    public int length() {
        return length;
    }
}
