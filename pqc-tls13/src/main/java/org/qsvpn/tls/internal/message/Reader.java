package org.qsvpn.tls.internal.message;

import java.util.ArrayList;
import java.util.List;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/** A shrinking cursor over received bytes. Reading past its end is the peer's fault, and is reported as such. */
public final class Reader {
    /** Parsed, an item takes up to 30 times its size on the wire. The longest real lists have a few hundred. */
    static final int MAX_ITEMS = 1024;

    private final byte[] array;
    private final int end;
    private final String subject;
    private int position;

    Reader(byte[] array, int position, int end, String subject) {
        this.array = array;
        this.position = position;
        this.end = end;
        this.subject = subject;
    }

    public boolean hasMore() {
        return position < end;
    }

    /** Reads a big-endian number of one to four bytes. One of four bytes is to be taken as unsigned. */
    public int number(int size) throws TlsException {
        int start = advance(size);
        int value = 0;
        for (int i = 0; i < size; i++) {
            value = (value << 8) | (array[start + i] & 0xFF);
        }
        return value;
    }

    public Bytes bytes(int length) throws TlsException {
        return new Bytes(array, advance(length), length);
    }

    /** Reads a vector of at least {@code minimum} bytes, whose length takes {@code lengthSize} bytes. */
    public Bytes vector(int lengthSize, int minimum) throws TlsException {
        int length = number(lengthSize);
        if (length < minimum) {
            throw malformed("has a field of " + length + " bytes that needs at least " + minimum);
        }
        return bytes(length);
    }

    /** Reads a vector, and returns a reader for its content. */
    public Reader nested(int lengthSize, int minimum) throws TlsException {
        return vector(lengthSize, minimum).reader(subject);
    }

    /** Reads a vector of one or more numbers of {@code size} bytes. */
    public List<Integer> numbers(int lengthSize, int size) throws TlsException {
        Reader list = nested(lengthSize, size);
        List<Integer> numbers = new ArrayList<>();
        while (list.hasMore()) {
            list.allowAnother(numbers.size());
            numbers.add(list.number(size));
        }
        return numbers;
    }

    /** Checks that a list with {@code count} items so far may have another. */
    void allowAnother(int count) throws TlsException {
        if (count >= MAX_ITEMS) {
            throw new TlsException(
                    Reason.MESSAGE_TOO_LARGE,
                    "the peer's " + subject + " has a list of more than " + MAX_ITEMS + " items");
        }
    }

    /** Checks that nothing is left. */
    public void end() throws TlsException {
        if (hasMore()) {
            throw malformed("has " + (end - position) + " bytes too many");
        }
    }

    /** Returns the error for a breach of syntax; {@code fault} goes on from the subject, as in "is truncated". */
    public TlsException malformed(String fault) {
        return new TlsException(Reason.MALFORMED, "the peer's " + subject + " " + fault);
    }

    private int advance(int length) throws TlsException {
        if (length > end - position) {
            throw malformed("is truncated");
        }
        position += length;
        return position - length;
    }
}
