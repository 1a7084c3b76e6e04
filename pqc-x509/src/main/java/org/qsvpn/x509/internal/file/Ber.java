package org.qsvpn.x509.internal.file;

import java.util.ArrayList;
import java.util.List;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.EncodingException.Reason;
import org.qsvpn.pqc.internal.der.Der;
import org.qsvpn.pqc.internal.der.DerReader;
import org.qsvpn.pqc.internal.der.Tag;

/**
 * Rewrites the two liberties of BER that writers of PKCS#7 and PKCS#12 take: indefinite lengths, and strings in pieces.
 * Elements of definite length are copied as they are, so nothing that is signed is ever re-encoded.
 */
final class Ber {
    private static final int MAX_DEPTH = 16;
    private static final int MAX_ELEMENTS = 100_000;
    private static final byte INDEFINITE = (byte) 0x80;

    private final byte[] bytes;
    private int position;
    private int elements;

    private Ber(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Tells whether {@code bytes} start with a container of indefinite length, and not with something signed. */
    static boolean isIndefiniteContainer(byte[] bytes) {
        return startsIndefinite(bytes) && (bytes[2] == Tag.INTEGER || bytes[2] == Tag.OID);
    }

    static boolean startsIndefinite(byte[] bytes) {
        return bytes.length > 2 && bytes[0] == Tag.SEQUENCE && bytes[1] == INDEFINITE;
    }

    static byte[] toDer(byte[] bytes) throws EncodingException {
        return new Ber(bytes).element(0);
    }

    private byte[] element(int depth) throws EncodingException {
        if (depth > MAX_DEPTH || ++elements > MAX_ELEMENTS) {
            throw new EncodingException(
                    Reason.LIMIT_EXCEEDED, "BER that is nested more than 16 deep or has over 100,000 pieces");
        }
        DerReader in = DerReader.of(bytes, position);
        if (in.remaining() < 2 || bytes[position + 1] != INDEFINITE || (in.peek() & Tag.CONSTRUCTED) == 0) {
            byte[] element = in.element();
            position = in.position();
            return element;
        }
        int tag = in.peek();
        position += 2;
        List<byte[]> children = new ArrayList<>();
        while (position + 1 >= bytes.length || bytes[position] != 0 || bytes[position + 1] != 0) {
            children.add(element(depth + 1));
        }
        position += 2;
        return Der.secretElement(tag, children.toArray(new byte[0][]));
    }

    /** Reads an OCTET STRING under the primitive {@code tag}, or in pieces under its constructed twin. */
    static byte[] octets(DerReader in, int tag) throws EncodingException {
        DerReader pieces = in.optional(tag | Tag.CONSTRUCTED);
        if (pieces == null) {
            return in.read(tag).rest();
        }
        List<byte[]> parts = new ArrayList<>();
        while (pieces.hasMore()) {
            parts.add(pieces.octetString());
            if (parts.size() > MAX_ELEMENTS) {
                throw new EncodingException(Reason.LIMIT_EXCEEDED, "a string in over 100,000 pieces");
            }
        }
        return Der.join(parts.toArray(new byte[0][]));
    }
}
