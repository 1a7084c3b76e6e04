package org.qsvpn.x509.issue;

import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.internal.der.Der;
import org.qsvpn.pqc.internal.der.DerReader;
import org.qsvpn.pqc.internal.der.Tag;
import org.qsvpn.x509.Certificate;
import org.qsvpn.x509.Extension;
import org.qsvpn.x509.GeneralName;
import org.qsvpn.x509.KeyUsage;
import org.qsvpn.x509.internal.Hash;
import org.qsvpn.x509.internal.Oids;
import org.qsvpn.x509.keys.PrivateKeyInfo;
import org.qsvpn.x509.keys.PublicKeyInfo;
import org.qsvpn.x509.keys.SigningScheme;

/** What the three builders share. */
final class Signing {
    /** How far back a default validity starts, so that a peer whose clock is slow accepts it at once. */
    static final Duration CLOCK_SKEW = Duration.ofHours(1);

    private static final int KEY_ID_SIZE = 20;

    interface Parser<T> {
        T parse(byte[] encoded) throws EncodingException;
    }

    private Signing() {}

    /** Signs {@code body} and reads the result back, which catches a caller's malformed extension. */
    static <T> T sign(byte[] body, SigningScheme scheme, PrivateKeyInfo key, SecureRandom random, Parser<T> parser) {
        try {
            return parser.parse(Der.sequence(body, scheme.encoded(), Der.bitString(key.sign(scheme, body, random))));
        } catch (EncodingException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** Insists that {@code key} is the issuer's, and that the issuer may use it so. */
    static void checkIssuer(Certificate issuer, PrivateKeyInfo key, KeyUsage usage) {
        try {
            if (!issuer.publicKey().equals(key.publicKey())) {
                throw new IllegalArgumentException("the " + key + " does not match the certificate of " + issuer);
            }
        } catch (EncodingException e) {
            throw new IllegalArgumentException(issuer + ": " + e.getMessage(), e);
        }
        if (!issuer.keyUsage().map(usages -> usages.contains(usage)).orElse(true)) {
            String what = usage == KeyUsage.CRL_SIGN ? "CRLs" : "certificates";
            throw new IllegalArgumentException("the key usage of " + issuer + " does not allow signing " + what);
        }
    }

    static void checkPeriod(Instant from, Instant to) {
        if (to.isBefore(from)) {
            throw new IllegalArgumentException("the validity ends (" + to + ") before it starts (" + from + ")");
        }
    }

    /** Returns the first 160 bits of the SHA-256 of the key's bits (RFC 7093, method 1). */
    static byte[] keyId(PublicKeyInfo key) {
        try {
            DerReader fields = DerReader.ofSequence(key.encoded());
            fields.sequence();
            return Arrays.copyOf(Hash.SHA256.digest(fields.bitString(Tag.BIT_STRING)), KEY_ID_SIZE);
        } catch (EncodingException e) {
            throw new AssertionError(e);
        }
    }

    static Extension authorityKeyId(Certificate issuer, PrivateKeyInfo key) {
        byte[] id = issuer.subjectKeyId().orElseGet(() -> keyId(key.publicKey()));
        return Extension.of(Oids.AUTHORITY_KEY_ID, false, Der.sequence(Der.element(Tag.primitive(0), id)));
    }

    /** Returns {@code name} if it can be a subject's. A network can only be a constraint. */
    static GeneralName checkAlternativeName(GeneralName name) {
        if (name.type() == GeneralName.Type.IP && name.value().length != 4 && name.value().length != 16) {
            throw new IllegalArgumentException(name + " is not one address");
        }
        // A request may hold any bytes, and some readers stop at a zero.
        if (name.type() != GeneralName.Type.DIRECTORY && !name.text().matches("[!-~]+")) {
            throw new IllegalArgumentException(name + " is not printable ASCII without spaces");
        }
        return name;
    }

    static Extension alternativeNames(Collection<GeneralName> names, boolean critical) {
        byte[] value = Der.listOf(
                Tag.SEQUENCE, names.stream().map(GeneralName::encoded).toList());
        return Extension.of(Oids.SUBJECT_ALT_NAME, critical, value);
    }

    static byte[] extensions(Collection<Extension> extensions) {
        return Der.listOf(
                Tag.SEQUENCE, extensions.stream().map(Extension::encoded).toList());
    }
}
