package org.qsvpn.tls.internal.handshake;

import java.util.Optional;
import org.qsvpn.tls.protocol.CipherSuite;
import org.qsvpn.tls.protocol.NamedGroup;

/** What the hellos and EncryptedExtensions settle. */
public record Agreement(
        CipherSuite suite,
        NamedGroup group,
        boolean retried,
        Optional<String> serverName,
        Optional<String> protocol,
        Optional<String> externalPsk) {
    public Agreement withExternalPsk(String name) {
        return new Agreement(suite, group, retried, serverName, protocol, Optional.of(name));
    }
}
