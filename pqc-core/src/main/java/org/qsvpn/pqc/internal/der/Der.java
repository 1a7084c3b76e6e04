package org.qsvpn.pqc.internal.der;

import java.math.BigInteger;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;

/** Writes DER from the inside out: each method returns one whole element, so that calls nest like the schema. */
public final class Der {
    private Der() {}

    /** Returns no bytes, which stand for an optional field that is left out. */
    public static byte[] absent() {
        return new byte[0];
    }

    /** Returns the element whose contents are {@code parts}, joined. */
    public static byte[] element(int tag, byte[]... parts) {
        int length = size(parts);
        int lengthSize = length < 0x80 ? 0 : Integer.BYTES - Integer.numberOfLeadingZeros(length) / 8;
        byte[] element = new byte[Math.addExact(2 + lengthSize, length)];
        element[0] = (byte) tag;
        element[1] = (byte) (lengthSize == 0 ? length : 0x80 | lengthSize);
        for (int i = 0; i < lengthSize; i++) {
            element[2 + i] = (byte) (length >> (8 * (lengthSize - 1 - i)));
        }
        return fill(element, 2 + lengthSize, parts);
    }

    /** Like {@link #element}, and wipes {@code parts}, so that nested calls leave no copy of a secret. */
    public static byte[] secretElement(int tag, byte[]... parts) {
        byte[] element = element(tag, parts);
        for (byte[] part : parts) {
            Arrays.fill(part, (byte) 0);
        }
        return element;
    }

    /** Returns {@code parts} end to end, with no header. */
    public static byte[] join(byte[]... parts) {
        return fill(new byte[size(parts)], 0, parts);
    }

    private static int size(byte[][] parts) {
        int size = 0;
        for (byte[] part : parts) {
            size = Math.addExact(size, part.length);
        }
        return size;
    }

    private static byte[] fill(byte[] target, int offset, byte[][] parts) {
        int at = offset;
        for (byte[] part : parts) {
            System.arraycopy(part, 0, target, at, part.length);
            at += part.length;
        }
        return target;
    }

    public static byte[] sequence(byte[]... elements) {
        return element(Tag.SEQUENCE, elements);
    }

    /** Returns the element that holds {@code elements} in their order. */
    public static byte[] listOf(int tag, List<byte[]> elements) {
        return element(tag, elements.toArray(new byte[0][]));
    }

    /** Returns {@code [number]} around {@code elements}. */
    public static byte[] explicit(int number, byte[]... elements) {
        return element(Tag.constructed(number), elements);
    }

    /** Returns a BOOLEAN whose default is false, and which is therefore left out when false. */
    public static byte[] flag(boolean value) {
        return value ? new byte[] {Tag.BOOLEAN, 1, (byte) 0xff} : absent();
    }

    public static byte[] integer(BigInteger value) {
        return element(Tag.INTEGER, value.toByteArray());
    }

    public static byte[] integer(long value) {
        return integer(BigInteger.valueOf(value));
    }

    public static byte[] nullValue() {
        return element(Tag.NULL);
    }

    public static byte[] octetString(byte[] contents) {
        return element(Tag.OCTET_STRING, contents);
    }

    /** Returns a BIT STRING of whole bytes. */
    public static byte[] bitString(byte[] contents) {
        return element(Tag.BIT_STRING, new byte[1], contents);
    }

    /** Returns a BIT STRING of flags, where {@code 1 << n} is the flag numbered n. */
    public static byte[] namedBits(int flags) {
        int count = Integer.SIZE - Integer.numberOfLeadingZeros(flags);
        byte[] contents = new byte[1 + (count + 7) / 8];
        contents[0] = (byte) (-count & 7);
        for (int i = 1; i < contents.length; i++) {
            contents[i] = (byte) (Integer.reverse(flags) >>> (Integer.SIZE - 8 * i));
        }
        return element(Tag.BIT_STRING, contents);
    }

    /** Returns an OBJECT IDENTIFIER, or throws {@link IllegalArgumentException} if {@code dotted} is none. */
    public static byte[] oid(String dotted) {
        return element(Tag.OID, ObjectIdentifiers.encode(dotted));
    }

    /** Returns a time in the form that RFC 5280 asks for its year, without any fraction of a second. */
    public static byte[] time(Instant instant) {
        return Times.encode(instant);
    }
}
