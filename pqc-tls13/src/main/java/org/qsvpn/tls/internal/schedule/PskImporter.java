package org.qsvpn.tls.internal.schedule;

import java.util.Optional;
import org.qsvpn.pqc.Secret;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.message.CodePoints;
import org.qsvpn.tls.internal.message.Writer;
import org.qsvpn.tls.protocol.CipherSuite;
import org.qsvpn.tls.protocol.ExternalPsk;

/** Derives, from one external pre-shared key, a key for each hash that a suite may have (RFC 9258, 5). */
public final class PskImporter {
    private static final int HKDF_SHA256 = 1;
    private static final int HKDF_SHA384 = 2;

    private PskImporter() {}

    /** Returns the ImportedIdentity, which is what travels. Its context is empty: certificates tell the roles apart. */
    public static Bytes importedIdentity(Bytes external, CipherSuite suite) {
        return new Writer()
                .vector(2, external)
                .vector(2, Bytes.EMPTY)
                .number(2, CodePoints.TLS_1_3)
                .number(2, SuiteHash.of(suite).size() == SuiteHash.SHA_256.size() ? HKDF_SHA256 : HKDF_SHA384)
                .toBytes();
    }

    /** Returns the external identity in {@code offered}, if that is an ImportedIdentity for this suite. */
    public static Optional<Bytes> externalIdentity(Bytes offered, CipherSuite suite) {
        // The length comes before it, and the context's length, the protocol and the KDF after.
        int size = offered.length() - 8;
        if (size < 1 || size > ExternalPsk.MAX_IDENTITY_SIZE) {
            return Optional.empty();
        }
        Bytes external = offered.slice(2, 2 + size);
        return importedIdentity(external, suite).equals(offered) ? Optional.of(external) : Optional.empty();
    }

    /** Starts the key schedule from the imported key. The derivation is by SHA-256 whatever the suite's hash. */
    public static EarlySecrets start(Secret baseKey, Bytes importedIdentity, CipherSuite suite) {
        SuiteHash hash = SuiteHash.SHA_256;
        Bytes identityHash = Bytes.of(hash.newDigest().digest(importedIdentity.toArray()));
        try (Secret epskx = hash.extract(hash.zeros(), baseKey);
                Secret ipskx = hash.expandLabel(
                        epskx, "derived psk", identityHash, SuiteHash.of(suite).size())) {
            return new EarlySecrets(suite, ipskx, "imp binder");
        }
    }
}
