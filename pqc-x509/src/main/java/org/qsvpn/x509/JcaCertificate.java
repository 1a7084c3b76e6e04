package org.qsvpn.x509;

import java.math.BigInteger;
import java.security.InvalidKeyException;
import java.security.Principal;
import java.security.Provider;
import java.security.PublicKey;
import java.security.SignatureException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import javax.security.auth.x500.X500Principal;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.internal.der.Der;
import org.qsvpn.pqc.internal.der.DerReader;
import org.qsvpn.pqc.internal.der.Tag;
import org.qsvpn.pqc.internal.keyinfo.AlgorithmIdentifier;
import org.qsvpn.x509.internal.EncodedPublicKey;
import org.qsvpn.x509.internal.Oids;
import org.qsvpn.x509.keys.PublicKeyInfo;

/** A certificate in the JDK's type. It overrides each method whose default would call the JDK's parser. */
final class JcaCertificate extends X509Certificate {
    private static final long serialVersionUID = 1L;

    /** The superclass serialises the encoding in place of this object. */
    private final transient Certificate certificate;

    JcaCertificate(Certificate certificate) {
        this.certificate = certificate;
    }

    Certificate certificate() {
        return certificate;
    }

    @Override
    public void checkValidity() throws CertificateExpiredException, CertificateNotYetValidException {
        checkValidity(Date.from(Instant.now()));
    }

    @Override
    public void checkValidity(Date date) throws CertificateExpiredException, CertificateNotYetValidException {
        Instant time = date.toInstant().truncatedTo(ChronoUnit.SECONDS);
        if (time.isAfter(certificate.notAfter())) {
            throw new CertificateExpiredException(certificate + ": expired on " + certificate.notAfter());
        }
        if (time.isBefore(certificate.notBefore())) {
            throw new CertificateNotYetValidException(certificate + ": not valid before " + certificate.notBefore());
        }
    }

    @Override
    public int getVersion() {
        return certificate.version();
    }

    @Override
    public BigInteger getSerialNumber() {
        return certificate.serialNumber();
    }

    @Override
    @SuppressWarnings("deprecation") // Abstract in the superclass.
    public Principal getIssuerDN() {
        return getIssuerX500Principal();
    }

    @Override
    public X500Principal getIssuerX500Principal() {
        return certificate.issuer().toJca();
    }

    @Override
    @SuppressWarnings("deprecation") // Abstract in the superclass.
    public Principal getSubjectDN() {
        return getSubjectX500Principal();
    }

    @Override
    public X500Principal getSubjectX500Principal() {
        return certificate.subject().toJca();
    }

    @Override
    public Date getNotBefore() {
        return Date.from(certificate.notBefore());
    }

    @Override
    public Date getNotAfter() {
        return Date.from(certificate.notAfter());
    }

    @Override
    public byte[] getEncoded() {
        return certificate.encoded();
    }

    @Override
    public byte[] getTBSCertificate() {
        return certificate.signed().body();
    }

    @Override
    public byte[] getSignature() {
        return certificate.signed().signature();
    }

    @Override
    public String getSigAlgName() {
        try {
            return getSigAlgOID().equals(Oids.RSA_PSS)
                    ? "RSASSA-PSS"
                    : certificate.signatureScheme().standardName();
        } catch (EncodingException e) {
            return getSigAlgOID();
        }
    }

    @Override
    public String getSigAlgOID() {
        return again(
                () -> AlgorithmIdentifier.read(certificate.signed().algorithm()).oid());
    }

    @Override
    public byte @Nullable [] getSigAlgParams() {
        DerReader parameters = again(
                () -> AlgorithmIdentifier.read(certificate.signed().algorithm()).parameters());
        return parameters.hasMore() && parameters.peek() != Tag.NULL ? parameters.rest() : null;
    }

    @Override
    public PublicKey getPublicKey() {
        try {
            return certificate.publicKey().toJca();
        } catch (EncodingException e) {
            byte[] keyInfo = certificate.keyInfo();
            return new EncodedPublicKey(
                    again(() -> AlgorithmIdentifier.read(DerReader.ofSequence(keyInfo))
                            .oid()),
                    keyInfo);
        }
    }

    @Override
    public boolean @Nullable [] getIssuerUniqueID() {
        return uniqueId(1);
    }

    @Override
    public boolean @Nullable [] getSubjectUniqueID() {
        return uniqueId(2);
    }

    private boolean @Nullable [] uniqueId(int number) {
        byte[] contents = again(() -> {
            DerReader fields = certificate.signed().fields();
            while (fields.hasMore() && fields.peek() != Tag.primitive(number)) {
                fields.any();
            }
            return fields.hasMore() ? fields.any().rest() : Der.absent();
        });
        if (contents.length == 0) {
            return null;
        }
        boolean[] bits = new boolean[Math.max(0, 8 * (contents.length - 1) - (contents[0] & 7))];
        for (int i = 0; i < bits.length; i++) {
            bits[i] = (contents[1 + i / 8] & (0x80 >> (i % 8))) != 0;
        }
        return bits;
    }

    @Override
    public boolean @Nullable [] getKeyUsage() {
        Optional<Set<KeyUsage>> usages = certificate.keyUsage();
        if (usages.isEmpty()) {
            return null;
        }
        KeyUsage[] byBit = KeyUsage.values();
        boolean[] bits = new boolean[byBit.length];
        for (int bit = 0; bit < bits.length; bit++) {
            bits[bit] = usages.get().contains(byBit[bit]);
        }
        return bits;
    }

    @Override
    public @Nullable List<String> getExtendedKeyUsage() {
        return certificate.extendedKeyUsage().orElse(null);
    }

    @Override
    public int getBasicConstraints() {
        return certificate.isCa() ? certificate.maxPathLength().orElse(Integer.MAX_VALUE) : -1;
    }

    @Override
    public @Nullable Collection<List<?>> getSubjectAlternativeNames() {
        return pairs(certificate.alternativeNames());
    }

    @Override
    public @Nullable Collection<List<?>> getIssuerAlternativeNames() throws CertificateParsingException {
        Optional<Extension> extension = certificate.extension(Oids.ISSUER_ALT_NAME);
        try {
            return extension.isPresent() ? pairs(GeneralName.readAll(extension.get())) : null;
        } catch (EncodingException e) {
            throw new CertificateParsingException(e.getMessage(), e);
        }
    }

    private static @Nullable Collection<List<?>> pairs(List<GeneralName> names) {
        return names.isEmpty()
                ? null
                : names.stream().<List<?>>map(JcaCertificate::pair).toList();
    }

    private static List<?> pair(GeneralName name) {
        Object value = switch (name.type()) {
            case OTHER, X400, EDI -> Der.sequence(name.value());
            default -> name.text();
        };
        return List.of(name.type().number(), value);
    }

    @Override
    public boolean hasUnsupportedCriticalExtension() {
        return certificate.extensions().stream()
                .anyMatch(extension -> extension.isCritical() && !Oids.VALIDATED_EXTENSIONS.contains(extension.oid()));
    }

    @Override
    public @Nullable Set<String> getCriticalExtensionOIDs() {
        return oids(true);
    }

    @Override
    public @Nullable Set<String> getNonCriticalExtensionOIDs() {
        return oids(false);
    }

    /** The JDK's validator removes from the set that it is given, so the set is a fresh one. */
    private @Nullable Set<String> oids(boolean critical) {
        return certificate.extensions().isEmpty()
                ? null
                : certificate.extensions().stream()
                        .filter(extension -> extension.isCritical() == critical)
                        .map(Extension::oid)
                        .collect(Collectors.toCollection(TreeSet::new));
    }

    @Override
    public byte @Nullable [] getExtensionValue(String oid) {
        return certificate
                .extension(oid)
                .map(extension -> Der.octetString(extension.value()))
                .orElse(null);
    }

    @Override
    public void verify(PublicKey key) throws InvalidKeyException, SignatureException {
        try {
            certificate.verifySignature(PublicKeyInfo.fromJca(key));
        } catch (EncodingException e) {
            throw new InvalidKeyException(e.getMessage(), e);
        }
    }

    /** The provider is not consulted: this library verifies. */
    @Override
    public void verify(PublicKey key, @Nullable String provider) throws InvalidKeyException, SignatureException {
        verify(key);
    }

    @Override
    public void verify(PublicKey key, @Nullable Provider provider) throws InvalidKeyException, SignatureException {
        verify(key);
    }

    @Override
    public String toString() {
        return certificate.toString();
    }

    private interface Read<T> {
        T run() throws EncodingException;
    }

    /** Reads a part that was read once before, when the certificate was parsed. */
    private static <T> T again(Read<T> read) {
        try {
            return read.run();
        } catch (EncodingException e) {
            throw new AssertionError(e);
        }
    }
}
