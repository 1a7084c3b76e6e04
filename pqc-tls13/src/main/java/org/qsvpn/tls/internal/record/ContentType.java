package org.qsvpn.tls.internal.record;

import org.jspecify.annotations.Nullable;

/** What a record holds. */
public enum ContentType {
    CHANGE_CIPHER_SPEC(20),
    ALERT(21),
    HANDSHAKE(22),
    APPLICATION_DATA(23);

    private final byte code;

    ContentType(int code) {
        this.code = (byte) code;
    }

    static @Nullable ContentType of(byte code) {
        return switch (code) {
            case 20 -> CHANGE_CIPHER_SPEC;
            case 21 -> ALERT;
            case 22 -> HANDSHAKE;
            case 23 -> APPLICATION_DATA;
            default -> null;
        };
    }

    public byte code() {
        return code;
    }
}
