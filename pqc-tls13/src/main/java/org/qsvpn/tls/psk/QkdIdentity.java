package org.qsvpn.tls.psk;

import java.util.concurrent.CompletableFuture;
import org.qsvpn.pqc.Secret;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.message.Reader;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/** What a client says of its QKD key. On the wire, a MAC under the client's shared key follows these fields. */
record QkdIdentity(String client, String keyId, Bytes nonce) {
    static final int NONCE_SIZE = 32;
    static final int MAC_SIZE = 32;

    private static final String LABEL = "qsvpn qkd key id";

    /** Reads the fields, and not the MAC. */
    static QkdIdentity parse(byte[] identity) throws TlsException {
        try {
            Reader fields = Bytes.of(identity).reader("key identity");
            QkdIdentity parsed = new QkdIdentity(Labels.read(fields), Labels.read(fields), fields.bytes(NONCE_SIZE));
            if (Labels.isValid(parsed.keyId) && parsed.fields().length() + MAC_SIZE == identity.length) {
                return parsed;
            }
        } catch (TlsException cutShort) {
            // It is refused below, for its true cause.
        }
        throw new TlsException(Reason.UNKNOWN_PSK, "the client's pre-shared key is not from a QKD key manager");
    }

    /** Returns the whole identity. */
    CompletableFuture<byte[]> authenticate(SharedKeys keys) {
        return keys.derive(LABEL, client, fields()).thenApply(this::endingWith);
    }

    String name() {
        return "QKD key " + keyId;
    }

    private byte[] endingWith(Secret mac) {
        try (mac) {
            return Labels.write(client, keyId)
                    .bytes(nonce)
                    .bytes(Bytes.of(mac.exposeCopy()))
                    .toBytes()
                    .toArray();
        }
    }

    private Bytes fields() {
        return Labels.write(client, keyId).bytes(nonce).toBytes();
    }
}
