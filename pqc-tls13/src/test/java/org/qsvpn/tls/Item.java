package org.qsvpn.tls;

import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.message.HandshakeType;
import org.qsvpn.tls.internal.message.Writer;

/**
 * One handshake message, or the content of one record of another type, in the clear.
 *
 * <p>The epoch is 0 without protection, 1 under the handshake key, 2 under the first application key, and so on.
 */
record Item(int epoch, int contentType, Bytes content) {
    static final int CHANGE_CIPHER_SPEC = 20;
    static final int ALERT = 21;
    static final int HANDSHAKE = 22;
    static final int DATA = 23;

    static Item of(int epoch, int contentType, int... bytes) {
        Writer content = new Writer();
        for (int value : bytes) {
            content.number(1, value);
        }
        return new Item(epoch, contentType, content.toBytes());
    }

    static Item message(int epoch, int type, Bytes body) {
        return new Item(
                epoch, HANDSHAKE, new Writer().number(1, type).vector(3, body).toBytes());
    }

    /** Returns the handshake type, or -1 for other content. */
    int type() {
        return contentType == HANDSHAKE && !content.isEmpty() ? content.toArray()[0] & 0xFF : -1;
    }

    boolean is(HandshakeType type) {
        return type() == type.code();
    }

    Bytes body() {
        return content.slice(4, content.length());
    }

    Item withContent(Bytes other) {
        return new Item(epoch, contentType, other);
    }

    Item withBody(Bytes body) {
        return message(epoch, type(), body);
    }

    Item withLastBitFlipped() {
        byte[] bytes = content.toArray();
        bytes[bytes.length - 1] ^= 1;
        return withContent(Bytes.of(bytes));
    }

    @Override
    public String toString() {
        return contentType == HANDSHAKE ? HandshakeType.describe(type()) : "record of type " + contentType;
    }
}
