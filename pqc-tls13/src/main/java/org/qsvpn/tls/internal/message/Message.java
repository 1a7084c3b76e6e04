package org.qsvpn.tls.internal.message;

import java.util.function.Consumer;

/** A whole handshake message, header included, exactly as it enters the transcript. */
public record Message(HandshakeType type, Bytes encoded) {
    public static final int HEADER_SIZE = 4;

    /** Returns the message whose body {@code body} writes. */
    public static Message of(HandshakeType type, Consumer<Writer> body) {
        return new Message(
                type, new Writer().number(1, type.code()).nested(3, body).toBytes());
    }

    public Bytes body() {
        return encoded.slice(HEADER_SIZE, encoded.length());
    }

    /** Returns a reader at the start of the body. */
    public Reader reader() {
        return body().reader(type.toString());
    }
}
