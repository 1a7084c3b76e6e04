package org.qsvpn.tls.internal.auth;

import java.util.List;
import java.util.Optional;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.tls.protocol.SignatureScheme;
import org.qsvpn.x509.Certificate;

/**
 * How one side authenticated.
 *
 * @param postQuantum whether nothing in it would fall to a quantum computer
 */
public record Showing(List<Certificate> certificates, Optional<SignatureScheme> scheme, boolean postQuantum) {
    /** A client without a certificate. */
    public static final Showing NONE = new Showing(List.of(), Optional.empty(), true);

    /** Tells whether every key in a path, and every signature on it, is post-quantum. */
    static boolean isPostQuantum(List<Certificate> path) {
        try {
            for (Certificate certificate : path) {
                if (!certificate.publicKey().type().isPostQuantum()
                        || !certificate.signatureScheme().isPostQuantum()) {
                    return false;
                }
            }
            return true;
        } catch (EncodingException unknownAlgorithm) {
            return false;
        }
    }
}
