package org.qsvpn.tls.internal.message;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Builds a message, filling in the lengths of its vectors. */
public final class Writer {
    private byte[] array = new byte[64];
    private int size;

    /** Writes a big-endian number of one to four bytes. */
    public Writer number(int width, int value) {
        int at = reserve(width);
        put(at, width, value);
        return this;
    }

    public Writer bytes(Bytes bytes) {
        int at = reserve(bytes.length());
        bytes.copyTo(array, at);
        return this;
    }

    /** Writes a vector whose length takes {@code lengthSize} bytes. */
    public Writer vector(int lengthSize, Bytes content) {
        return number(lengthSize, content.length()).bytes(content);
    }

    /** Writes a vector of whatever {@code content} writes. */
    public Writer nested(int lengthSize, Consumer<Writer> content) {
        int at = reserve(lengthSize);
        content.accept(this);
        put(at, lengthSize, size - at - lengthSize);
        return this;
    }

    /** Writes a vector of numbers of {@code width} bytes. */
    public Writer numbers(int lengthSize, int width, List<Integer> numbers) {
        number(lengthSize, width * numbers.size());
        for (int number : numbers) {
            number(width, number);
        }
        return this;
    }

    /** Returns what has been written so far. */
    public Bytes toBytes() {
        return new Bytes(array, 0, size);
    }

    private int reserve(int length) {
        if (length > array.length - size) {
            // The slack saves a second copy for the small fields that follow a large one.
            array = Arrays.copyOf(array, Math.max(2 * array.length, size + length + 128));
        }
        size += length;
        return size - length;
    }

    private void put(int at, int width, int value) {
        if (width < 4 && value >>> (8 * width) != 0) {
            throw new IllegalArgumentException(value + " does not fit a TLS field of " + width + " bytes");
        }
        for (int i = 0; i < width; i++) {
            array[at + i] = (byte) (value >>> (8 * (width - 1 - i)));
        }
    }
}
