package org.qsvpn.pqc.internal.der;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import org.qsvpn.pqc.EncodingException;

/** The contents of an OBJECT IDENTIFIER (X.690, 8.19): arcs in base 128, the first two folded into one. */
final class ObjectIdentifiers {
    private static final int MAX_SIZE = 128;

    /** Nine digits of 7 bits fit a long. Longer arcs exist: under 2.25 an arc is a UUID. */
    private static final int LONG_DIGITS = 9;

    private static final BigInteger FORTY = BigInteger.valueOf(40);

    private ObjectIdentifiers() {}

    static String decode(byte[] bytes, int from, int to) throws EncodingException {
        if (from == to || to - from > MAX_SIZE || bytes[to - 1] < 0) {
            throw DerReader.malformed("an OID that is empty, unfinished or over 128 bytes", from);
        }
        StringBuilder dotted = new StringBuilder(32);
        int start = from;
        while (start < to) {
            if (bytes[start] == (byte) 0x80) {
                throw DerReader.malformed("an OID that is not in its shortest form", start);
            }
            long arc = 0;
            int end = start;
            do {
                arc = arc << 7 | (bytes[end] & 0x7f);
            } while (bytes[end++] < 0);
            boolean large = end - start > LONG_DIGITS;
            int folded = 0;
            if (start == from) {
                int root = large ? 2 : (int) Math.min(arc / 40, 2);
                folded = 40 * root;
                dotted.append(root);
            }
            if (large) {
                dotted.append('.').append(largeArc(bytes, start, end).subtract(BigInteger.valueOf(folded)));
            } else {
                dotted.append('.').append(arc - folded);
            }
            start = end;
        }
        return dotted.toString();
    }

    private static BigInteger largeArc(byte[] bytes, int from, int to) {
        BigInteger arc = BigInteger.ZERO;
        for (int i = from; i < to; i++) {
            arc = arc.shiftLeft(7).or(BigInteger.valueOf(bytes[i] & 0x7f));
        }
        return arc;
    }

    static byte[] encode(String dotted) {
        String[] arcs = dotted.split("\\.", -1);
        if (arcs.length < 2) {
            throw notAnOid(dotted);
        }
        BigInteger root = arc(arcs[0], dotted);
        BigInteger second = arc(arcs[1], dotted);
        int order = root.compareTo(BigInteger.TWO);
        if (order > 0 || (order < 0 && second.compareTo(FORTY) >= 0)) {
            throw notAnOid(dotted);
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        write(root.multiply(FORTY).add(second), out);
        for (int i = 2; i < arcs.length; i++) {
            write(arc(arcs[i], dotted), out);
        }
        if (out.size() > MAX_SIZE) {
            throw notAnOid(dotted);
        }
        return out.toByteArray();
    }

    private static BigInteger arc(String digits, String dotted) {
        boolean plain = !digits.isEmpty() && (digits.length() == 1 || digits.charAt(0) != '0');
        for (int i = 0; i < digits.length(); i++) {
            plain &= digits.charAt(i) >= '0' && digits.charAt(i) <= '9';
        }
        if (!plain) {
            throw notAnOid(dotted);
        }
        return new BigInteger(digits);
    }

    private static void write(BigInteger arc, ByteArrayOutputStream out) {
        for (int digit = Math.max(arc.bitLength() - 1, 0) / 7; digit >= 0; digit--) {
            out.write((arc.shiftRight(7 * digit).intValue() & 0x7f) | (digit > 0 ? 0x80 : 0));
        }
    }

    private static IllegalArgumentException notAnOid(String dotted) {
        return new IllegalArgumentException("not an object identifier: " + dotted);
    }
}
