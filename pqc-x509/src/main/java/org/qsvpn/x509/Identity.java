package org.qsvpn.x509;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.x509.keys.PrivateKeyInfo;
import org.qsvpn.x509.keys.PublicKeyInfo;

/** A private key with the certificate that is known to match it, and the chain to present. Closing closes the key. */
public final class Identity implements AutoCloseable {
    private final PrivateKeyInfo key;
    private final List<Certificate> chain;

    private Identity(PrivateKeyInfo key, List<Certificate> chain) {
        this.key = key;
        this.chain = chain;
    }

    /**
     * Finds the certificate of {@code key} and puts its issuers after it. Of several for that key, the one that expires
     * last is taken. Certificates that do not lead up from it are left out. On success this owns the key.
     *
     * @throws EncodingException if no certificate matches the key
     */
    public static Identity of(PrivateKeyInfo key, Collection<Certificate> certificates) throws EncodingException {
        Certificate leaf = certificates.stream()
                .filter(certificate -> holds(certificate, key.publicKey()))
                .max(Comparator.comparing(Certificate::notAfter))
                .orElseThrow(() -> mismatch(key, certificates));
        List<Certificate> chain = new ArrayList<>(List.of(leaf));
        Set<Certificate> unused = new LinkedHashSet<>(certificates);
        unused.remove(leaf);
        // Breadth first, so that both certificates of a cross-signed CA are presented.
        for (int i = 0; i < chain.size(); i++) {
            List<Certificate> issuers =
                    unused.stream().filter(chain.get(i)::namesAsIssuer).toList();
            chain.addAll(issuers);
            issuers.forEach(unused::remove);
        }
        return new Identity(key, List.copyOf(chain));
    }

    private static boolean holds(Certificate certificate, PublicKeyInfo key) {
        try {
            return certificate.publicKey().equals(key);
        } catch (EncodingException e) {
            return false;
        }
    }

    private static EncodingException mismatch(PrivateKeyInfo key, Collection<Certificate> certificates) {
        String which = certificates.size() == 1
                ? "the certificate of " + certificates.iterator().next()
                : "any of the " + certificates.size() + " certificates";
        return new EncodingException(EncodingException.Reason.INCONSISTENT, "the " + key + " does not match " + which);
    }

    /** Returns the key, which this object still owns. */
    public PrivateKeyInfo key() {
        return key;
    }

    /** Returns the key's certificate. */
    public Certificate certificate() {
        return chain.get(0);
    }

    /** Returns the key's certificate, then its issuers. Nothing about them has been validated. */
    public List<Certificate> chain() {
        return chain;
    }

    @Override
    public void close() {
        key.close();
    }
}
