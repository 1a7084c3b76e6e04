package org.qsvpn.tls.internal.handshake;

import java.util.Optional;
import org.qsvpn.tls.CipherSuite;
import org.qsvpn.tls.NamedGroup;

/** What the hellos and EncryptedExtensions settle. */
public record Agreement(
        CipherSuite suite, NamedGroup group, boolean retried, Optional<String> serverName, Optional<String> protocol) {}
