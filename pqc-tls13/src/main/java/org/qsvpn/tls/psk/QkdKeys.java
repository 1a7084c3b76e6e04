package org.qsvpn.tls.psk;

import java.net.URI;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import org.qsvpn.tls.protocol.PskSource;

/**
 * Keys from a QKD key manager that speaks ETSI GS QKD 014. The client takes a key from its manager and sends the key's
 * id, and the server asks its own manager for that id.
 *
 * <p>The id travels with a MAC under a shared key, so that no stranger can make the server ask. That key's name must be
 * the client's SAE id, so a server's shared keys also say which clients it serves. Each source takes over its
 * {@link SharedKeys}.
 */
public final class QkdKeys {
    private static final Duration MAX_RETENTION = Duration.ofDays(1);
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private QkdKeys() {}

    /**
     * Returns a client's source. From its first handshake on, it fetches one key ahead.
     *
     * @param manager the {@code https} address, up to but not including {@code /api/v1}
     * @param tls what trusts the manager, and shows it this application's certificate
     * @param serverId the server's SAE id
     * @param retention zero to use each key once, or else for how long one is reused: at most a day, and no longer than
     *     on the server
     * @throws IllegalArgumentException if the address, the id or the time is not valid
     */
    public static PskSource forClient(
            URI manager, SSLContext tls, SharedKeys authentication, String serverId, Duration retention) {
        return new QkdInitiator(
                new KeyManager(manager, tls, TIMEOUT),
                authentication,
                Labels.require(serverId, "an SAE id"),
                checked(retention));
    }

    /** Returns a server's source, as {@link #forClient} does. It fetches at most 10 keys a second for each client. */
    public static PskSource forServer(URI manager, SSLContext tls, SharedKeys authentication, Duration retention) {
        return new QkdResponder(new KeyManager(manager, tls, TIMEOUT), authentication, checked(retention));
    }

    private static Duration checked(Duration retention) {
        if (retention.isNegative() || retention.compareTo(MAX_RETENTION) > 0) {
            throw new IllegalArgumentException("a QKD key is retained for at most a day");
        }
        return retention;
    }
}
