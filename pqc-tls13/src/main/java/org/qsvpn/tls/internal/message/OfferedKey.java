package org.qsvpn.tls.internal.message;

import java.util.ArrayList;
import java.util.List;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/** One pre-shared key in a ClientHello (RFC 9846, 4.3.11). */
public record OfferedKey(Bytes identity, int obfuscatedAge, Bytes binder) {
    /** The only mode that an engine offers or accepts: a pre-shared key with a fresh key exchange. */
    public static final int PSK_DHE_KE = 1;

    public static List<OfferedKey> readAll(Reader content) throws TlsException {
        Reader identities = content.nested(2, 7);
        Reader binders = content.nested(2, 33);
        List<OfferedKey> keys = new ArrayList<>();
        while (identities.hasMore() && binders.hasMore()) {
            identities.allowAnother(keys.size());
            keys.add(new OfferedKey(identities.vector(2, 1), identities.number(4), binders.vector(1, 32)));
        }
        if (identities.hasMore() || binders.hasMore()) {
            throw new TlsException(Reason.ILLEGAL_PARAMETER, "the client's pre-shared keys and binders do not pair up");
        }
        return keys;
    }

    /** Returns what the binders are computed over: the ClientHello up to their list, which ends it. */
    public static Bytes boundPart(Message hello, List<OfferedKey> keys) {
        int end = hello.encoded().length() - 2;
        for (OfferedKey key : keys) {
            end -= 1 + key.binder.length();
        }
        return hello.encoded().slice(0, end);
    }

    /** Returns the size of what {@link #writeTo} writes. */
    public int size() {
        return 2 + 2 + identity.length() + 4 + 2 + 1 + binder.length();
    }

    /** Writes the extension's content, with this as the only key. */
    public void writeTo(Writer content) {
        writeAll(content, List.of(this));
    }

    public static void writeAll(Writer content, List<OfferedKey> keys) {
        content.nested(
                        2,
                        list -> keys.forEach(key -> list.vector(2, key.identity).number(4, key.obfuscatedAge)))
                .nested(2, list -> keys.forEach(key -> list.vector(1, key.binder)));
    }
}
