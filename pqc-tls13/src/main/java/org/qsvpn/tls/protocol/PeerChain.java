package org.qsvpn.tls.protocol;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.qsvpn.x509.Certificate;
import org.qsvpn.x509.path.Purpose;

/**
 * What a {@link PeerVerifier} is asked about.
 *
 * @param certificates as the peer sent them, its own first; never empty
 * @param purpose the peer's role
 * @param host the DNS name or IP literal that a client was told to expect
 * @param time now, by the clock of the settings
 * @param cipherSuite the negotiated suite
 * @param resumed whether the certificates come from a ticket
 */
public record PeerChain(
        List<Certificate> certificates,
        Purpose purpose,
        Optional<String> host,
        Instant time,
        CipherSuite cipherSuite,
        boolean resumed) {
    /** Copies the list. */
    public PeerChain {
        certificates = List.copyOf(certificates);
    }
}
