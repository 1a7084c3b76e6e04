package org.qsvpn.x509.issue;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.KemAlgorithm;
import org.qsvpn.pqc.internal.SystemRandom;
import org.qsvpn.pqc.internal.der.Der;
import org.qsvpn.pqc.internal.der.Tag;
import org.qsvpn.x509.Certificate;
import org.qsvpn.x509.Extension;
import org.qsvpn.x509.GeneralName;
import org.qsvpn.x509.KeyUsage;
import org.qsvpn.x509.Name;
import org.qsvpn.x509.internal.Oids;
import org.qsvpn.x509.keys.PrivateKeyInfo;
import org.qsvpn.x509.keys.PublicKeyInfo;
import org.qsvpn.x509.keys.SigningScheme;

/**
 * Issues a certificate from a profile. Unless told otherwise it has a random serial number and key identifiers, is
 * valid from an hour ago, and lasts 10 years for a CA and 825 days for others.
 *
 * <pre>{@code
 * Certificate ca = CertificateBuilder.ca(Name.of("CN=Example CA"), caKey.publicKey()).selfSign(caKey);
 * Certificate server = CertificateBuilder.server(Name.of("CN=vpn"), key.publicKey(), "vpn.example.org")
 *         .validFor(Duration.ofDays(90))
 *         .sign(ca, caKey);
 * }</pre>
 */
public final class CertificateBuilder {
    private static final Duration CA_LIFETIME = Duration.ofDays(3650);
    private static final Duration LEAF_LIFETIME = Duration.ofDays(825);
    private static final int RANDOM_SERIAL_BITS = 126;
    private static final int MAX_SERIAL_BITS = 159;
    private static final Set<KeyUsage> SIGNING_USAGES =
            Set.of(KeyUsage.DIGITAL_SIGNATURE, KeyUsage.NON_REPUDIATION, KeyUsage.KEY_CERT_SIGN, KeyUsage.CRL_SIGN);

    private final Name subject;
    private final PublicKeyInfo key;
    private final boolean ca;
    private final Set<GeneralName> alternativeNames = new LinkedHashSet<>();
    private final List<GeneralName> permitted = new ArrayList<>();
    private final List<GeneralName> excluded = new ArrayList<>();
    private final Map<String, Extension> custom = new LinkedHashMap<>();
    private Set<KeyUsage> keyUsage;
    private List<String> purposes = List.of();
    private Instant notBefore;
    private Instant notAfter;
    private int maxPathLength = -1;
    private @Nullable BigInteger serialNumber;
    private @Nullable SigningScheme scheme;
    private SecureRandom random = SystemRandom.INSTANCE;

    private CertificateBuilder(Name subject, PublicKeyInfo key, boolean ca) {
        if (!key.type().canSign() && !isKem(key)) {
            throw new IllegalArgumentException(key + " is only read and verified, never certified");
        }
        this.subject = subject;
        this.key = key;
        this.ca = ca;
        keyUsage = ca
                ? Set.of(KeyUsage.KEY_CERT_SIGN, KeyUsage.CRL_SIGN)
                : Set.of(isKem(key) ? KeyUsage.KEY_ENCIPHERMENT : KeyUsage.DIGITAL_SIGNATURE);
        Instant now = Instant.now();
        notBefore = now.minus(Signing.CLOCK_SKEW);
        notAfter = now.plus(ca ? CA_LIFETIME : LEAF_LIFETIME);
    }

    private static boolean isKem(PublicKeyInfo key) {
        return key.type().algorithm().orElse(null) instanceof KemAlgorithm;
    }

    private static PublicKeyInfo signing(PublicKeyInfo key, String role) {
        if (!key.type().canSign()) {
            throw new IllegalArgumentException(role + " needs a key that signs, which " + key + " does not");
        }
        return key;
    }

    /** Starts the certificate of a CA, which signs certificates and CRLs. */
    public static CertificateBuilder ca(Name subject, PublicKeyInfo key) {
        if (subject.isEmpty()) {
            throw new IllegalArgumentException("a CA needs a name");
        }
        return new CertificateBuilder(subject, signing(key, "a CA"), true);
    }

    /** Starts the certificate of a TLS server. Clients match {@code hosts}, DNS names or addresses, not the subject. */
    public static CertificateBuilder server(Name subject, PublicKeyInfo key, String... hosts) {
        CertificateBuilder builder =
                endEntity(subject, signing(key, "a server")).extendedKeyUsage(Oids.SERVER_AUTH);
        for (String host : hosts) {
            builder.alternativeName(GeneralName.host(host));
        }
        return builder;
    }

    /** Starts the certificate of a TLS client. */
    public static CertificateBuilder client(Name subject, PublicKeyInfo key) {
        return endEntity(subject, signing(key, "a client")).extendedKeyUsage(Oids.CLIENT_AUTH);
    }

    /** Starts a certificate for no particular purpose: to sign or, with an ML-KEM key, to encapsulate. */
    public static CertificateBuilder endEntity(Name subject, PublicKeyInfo key) {
        return new CertificateBuilder(subject, key, false);
    }

    /** Sets the first and last second of validity. */
    public CertificateBuilder validity(Instant notBefore, Instant notAfter) {
        Signing.checkPeriod(notBefore, notAfter);
        this.notBefore = notBefore;
        this.notAfter = notAfter;
        return this;
    }

    /** Makes the certificate valid from an hour ago until {@code lifetime} from now. */
    public CertificateBuilder validFor(Duration lifetime) {
        Instant now = Instant.now();
        return validity(now.minus(Signing.CLOCK_SKEW), now.plus(lifetime));
    }

    /** Sets a serial number, which is positive and fits 20 bytes. The issuer must never use it again. */
    public CertificateBuilder serialNumber(BigInteger serialNumber) {
        if (serialNumber.signum() <= 0 || serialNumber.bitLength() > MAX_SERIAL_BITS) {
            throw new IllegalArgumentException("a serial number is positive and fits 20 bytes");
        }
        this.serialNumber = serialNumber;
        return this;
    }

    /** Limits how many CAs may follow this CA. With 0 it issues only to end entities. */
    public CertificateBuilder maxPathLength(int maxPathLength) {
        requireCa("a path length");
        if (maxPathLength < 0) {
            throw new IllegalArgumentException("a path length is not negative");
        }
        this.maxPathLength = maxPathLength;
        return this;
    }

    /** Adds an alternative name. */
    public CertificateBuilder alternativeName(GeneralName name) {
        alternativeNames.add(Signing.checkAlternativeName(name));
        return this;
    }

    /** Replaces the profile's key usages. With none, the extension is left out. */
    public CertificateBuilder keyUsage(KeyUsage... usages) {
        Set<KeyUsage> wanted = EnumSet.noneOf(KeyUsage.class);
        Collections.addAll(wanted, usages);
        Set<KeyUsage> possible = isKem(key) ? Set.of(KeyUsage.KEY_ENCIPHERMENT) : SIGNING_USAGES;
        if (key.type().isPostQuantum() && !possible.containsAll(wanted)) {
            throw new IllegalArgumentException(key + " keys cannot have all of the usages " + wanted);
        }
        keyUsage = wanted;
        return this;
    }

    /** Replaces the profile's extended key usages by these dotted OIDs. With none, the extension is left out. */
    public CertificateBuilder extendedKeyUsage(String... oids) {
        purposes = List.of(oids);
        return this;
    }

    /** Lets this CA certify names of that form only inside the subtrees that are permitted. */
    public CertificateBuilder permit(GeneralName subtree) {
        permitted.add(checkSubtree(subtree));
        return this;
    }

    /** Forbids this CA to certify names inside a subtree. */
    public CertificateBuilder exclude(GeneralName subtree) {
        excluded.add(checkSubtree(subtree));
        return this;
    }

    private GeneralName checkSubtree(GeneralName subtree) {
        requireCa("a name constraint");
        if (subtree.type() == GeneralName.Type.IP && !subtree.text().contains("/")) {
            throw new IllegalArgumentException("a constraint needs a network, such as 10.0.0.0/8, not " + subtree);
        }
        if (subtree.type() == GeneralName.Type.DNS && subtree.text().startsWith("*")) {
            throw new IllegalArgumentException("a constraint covers the names below it, and takes no wildcard");
        }
        return subtree;
    }

    private void requireCa(String what) {
        if (!ca) {
            throw new IllegalArgumentException("only a CA has " + what);
        }
    }

    /** Adds an extension, in place of any other with its OID. */
    public CertificateBuilder extension(Extension extension) {
        custom.put(extension.oid(), extension);
        return this;
    }

    /** Signs under a scheme other than the issuer key's usual one, such as RSA-PSS. */
    public CertificateBuilder scheme(SigningScheme scheme) {
        this.scheme = scheme;
        return this;
    }

    /** Draws the serial number and the signature's randomness from {@code random}. */
    public CertificateBuilder random(SecureRandom random) {
        this.random = random;
        return this;
    }

    /** Signs with the certificate's own key, as for a root. */
    public Certificate selfSign(PrivateKeyInfo ownKey) {
        if (!ownKey.publicKey().equals(key)) {
            throw new IllegalArgumentException("a self-signed certificate is signed by its own key");
        }
        if (subject.isEmpty()) {
            throw new IllegalArgumentException("a self-signed certificate needs a subject");
        }
        return sign(subject, ownKey, profile());
    }

    /** Signs as {@code issuer}, which must be a CA that holds {@code issuerKey}. */
    public Certificate sign(Certificate issuer, PrivateKeyInfo issuerKey) {
        if (!issuer.isCa() && issuer.version() == 3) {
            throw new IllegalArgumentException(issuer + " is not a CA");
        }
        if (ca && issuer.maxPathLength().orElse(1) == 0 && !subject.equals(issuer.subject())) {
            throw new IllegalArgumentException("the path length of " + issuer + " allows no CA below it");
        }
        Signing.checkIssuer(issuer, issuerKey, KeyUsage.KEY_CERT_SIGN);
        List<Extension> extensions = profile();
        extensions.add(Signing.authorityKeyId(issuer, issuerKey));
        return sign(issuer.subject(), issuerKey, extensions);
    }

    private Certificate sign(Name issuer, PrivateKeyInfo issuerKey, List<Extension> extensions) {
        if (subject.isEmpty() && alternativeNames.isEmpty()) {
            throw new IllegalArgumentException("a certificate needs a subject or an alternative name");
        }
        extensions.removeIf(extension -> custom.containsKey(extension.oid()));
        extensions.addAll(custom.values());
        SigningScheme used = scheme == null ? issuerKey.publicKey().usualScheme() : scheme;
        BigInteger serial = serialNumber == null
                ? new BigInteger(RANDOM_SERIAL_BITS, random).setBit(RANDOM_SERIAL_BITS)
                : serialNumber;
        byte[] body = Der.sequence(
                Der.explicit(0, Der.integer(2)),
                Der.integer(serial),
                used.encoded(),
                issuer.encoded(),
                Der.sequence(Der.time(notBefore), Der.time(notAfter)),
                subject.encoded(),
                key.encoded(),
                Der.explicit(3, Signing.extensions(extensions)));
        return Signing.sign(body, used, issuerKey, random, Certificate::parse);
    }

    private List<Extension> profile() {
        List<Extension> extensions = new ArrayList<>();
        byte[] pathLength = maxPathLength < 0 ? Der.absent() : Der.integer(maxPathLength);
        extensions.add(Extension.of(Oids.BASIC_CONSTRAINTS, true, Der.sequence(Der.flag(ca), pathLength)));
        if (!keyUsage.isEmpty()) {
            List<KeyUsage> byBit = Arrays.asList(KeyUsage.values());
            int bits = keyUsage.stream()
                    .mapToInt(usage -> 1 << byBit.indexOf(usage))
                    .sum();
            extensions.add(Extension.of(Oids.KEY_USAGE, true, Der.namedBits(bits)));
        }
        if (!purposes.isEmpty()) {
            byte[] oids =
                    Der.listOf(Tag.SEQUENCE, purposes.stream().map(Der::oid).toList());
            extensions.add(Extension.of(Oids.EXTENDED_KEY_USAGE, false, oids));
        }
        if (!alternativeNames.isEmpty()) {
            extensions.add(Signing.alternativeNames(alternativeNames, subject.isEmpty()));
        }
        if (!permitted.isEmpty() || !excluded.isEmpty()) {
            byte[] constraints = Der.sequence(subtrees(0, permitted), subtrees(1, excluded));
            extensions.add(Extension.of(Oids.NAME_CONSTRAINTS, true, constraints));
        }
        extensions.add(Extension.of(Oids.SUBJECT_KEY_ID, false, Der.octetString(Signing.keyId(key))));
        return extensions;
    }

    private static byte[] subtrees(int field, List<GeneralName> bases) {
        return bases.isEmpty()
                ? Der.absent()
                : Der.listOf(
                        Tag.constructed(field),
                        bases.stream().map(base -> Der.sequence(base.encoded())).toList());
    }
}
