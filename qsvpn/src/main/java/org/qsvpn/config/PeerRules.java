package org.qsvpn.config;

import java.util.List;
import java.util.Optional;

/**
 * What the peer's own certificate must satisfy.
 *
 * @param fingerprints SHA-256 in lower-case hex; if there are any, the certificate must have one of them
 * @param extendedKeyUsage an OID that the certificate must list
 * @param keyUsageRequired whether it must have a key usage extension
 */
public record PeerRules(
        Optional<NameRule> name,
        List<String> fingerprints,
        Optional<String> extendedKeyUsage,
        boolean keyUsageRequired) {
    public PeerRules {
        fingerprints = List.copyOf(fingerprints);
    }
}
