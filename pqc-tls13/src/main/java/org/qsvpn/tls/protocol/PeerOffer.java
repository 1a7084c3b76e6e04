package org.qsvpn.tls.protocol;

import java.util.List;
import java.util.Optional;
import org.qsvpn.x509.Name;

/**
 * What a ClientHello or a CertificateRequest says. Nothing in it is authenticated yet.
 *
 * @param serverName the name asked for (SNI), in lower case: letters, digits and {@code .-_:}
 * @param applicationProtocols the ALPN names: any bytes, read as ISO 8859-1
 * @param groups the names of the groups, unknown ones as {@code 0x6399}, without GREASE
 * @param signatureSchemes those that this library knows, in the peer's order
 * @param authorities the CAs that the peer says it trusts
 * @param cipherSuite the suite chosen; absent only if there is none in common
 */
public record PeerOffer(
        Optional<String> serverName,
        List<String> applicationProtocols,
        List<String> groups,
        List<SignatureScheme> signatureSchemes,
        List<Name> authorities,
        Optional<CipherSuite> cipherSuite) {
    /** Copies the lists. */
    public PeerOffer {
        applicationProtocols = List.copyOf(applicationProtocols);
        groups = List.copyOf(groups);
        signatureSchemes = List.copyOf(signatureSchemes);
        authorities = List.copyOf(authorities);
    }
}
