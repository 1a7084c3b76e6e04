package org.qsvpn.x509.path;

import java.util.List;
import org.qsvpn.x509.Certificate;

/** A path from a leaf to an anchor that passed every check. Only {@link PathValidator} makes one. Immutable. */
public final class VerifiedChain {
    private final List<Certificate> certificates;

    private final boolean postQuantum;

    VerifiedChain(List<Certificate> certificates, boolean postQuantum) {
        this.certificates = List.copyOf(certificates);

        this.postQuantum = postQuantum;
    }

    /** Returns the path, with the leaf first and the anchor last. A leaf that is itself trusted is the whole path. */
    public List<Certificate> certificates() {
        return certificates;
    }

    /** Returns the certificate that was validated. */
    public Certificate leaf() {
        return certificates.get(0);
    }

    /** Returns the trusted certificate that the path ends in. */
    public Certificate anchor() {
        return certificates.get(certificates.size() - 1);
    }

    /** Tells whether every key in the path, and therefore every signature on it, is post-quantum or composite. */
    public boolean isPostQuantum() {
        return postQuantum;
    }

    @Override
    public String toString() {
        return String.join(
                " < ", certificates.stream().map(Certificate::toString).toList());
    }
}
