package org.qsvpn.tls.internal.message;

import java.util.HashMap;
import java.util.Map;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/** A KeyShareEntry (RFC 9846, 4.3.8). */
public record KeyShare(int group, Bytes share) {
    public static KeyShare read(Reader content) throws TlsException {
        return new KeyShare(content.number(2), content.vector(2, 1));
    }

    /** Reads a client's shares, by group. */
    public static Map<Integer, Bytes> readAll(Reader content) throws TlsException {
        Map<Integer, Bytes> shares = new HashMap<>();
        Reader list = content.nested(2, 0);
        while (list.hasMore()) {
            list.allowAnother(shares.size());
            KeyShare entry = read(list);
            if (shares.put(entry.group, entry.share) != null) {
                throw new TlsException(
                        Reason.ILLEGAL_PARAMETER,
                        "the client sent two key shares for " + CodePoints.groupName(entry.group));
            }
        }
        return shares;
    }

    public void writeTo(Writer content) {
        content.number(2, group).vector(2, share);
    }
}
