package org.qsvpn.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Where the external pre-shared keys of each handshake come from.
 *
 * @param secrets the source itself, or with a key manager what authenticates the ids of its keys
 * @param optional whether a server also takes clients that offer no key
 */
public record PskOptions(Secrets secrets, Optional<KeyManager> keyManager, boolean optional) {
    /** Long-lived secrets. */
    public sealed interface Secrets {}

    /** Secrets in a key file. */
    public record InFile(Material file) implements Secrets {}

    /** Secrets in a PKCS#11 token. */
    public record InToken(Location location, Path library, int slot, List<String> names, Material pin)
            implements Secrets {}

    /**
     * A QKD key manager, and the TLS credentials for it.
     *
     * @param serverId the server's SAE id, which only a client needs
     */
    public record KeyManager(
            Location location,
            String address,
            Optional<String> serverId,
            Material ca,
            Material certificate,
            Material key,
            Duration retention) {}
}
