package org.qsvpn.x509;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.qsvpn.x509.Fixtures.assertRefused;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.math.BigInteger;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.From;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.qsvpn.pqc.PrivateKeyForm;
import org.qsvpn.pqc.internal.der.Der;
import org.qsvpn.pqc.internal.der.DerReader;
import org.qsvpn.testing.SeededRandom;
import org.qsvpn.x509.Fixtures.Party;
import org.qsvpn.x509.internal.Oids;
import org.qsvpn.x509.issue.CertificateBuilder;
import org.qsvpn.x509.issue.CrlBuilder;
import org.qsvpn.x509.issue.RequestBuilder;
import org.qsvpn.x509.keys.KeyType;
import org.qsvpn.x509.keys.PrivateKeyInfo;
import org.qsvpn.x509.keys.PublicKeyInfo;

/** What is written reads back the same, here and in the JDK's parser. */
class RoundTripTest {
    private static final Party ROOT = Fixtures.root("root");
    private static final long FIRST_SECOND = -631_152_000L; // 1950
    private static final long LAST_SECOND = 253_402_300_799L; // 9999

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.oneOf(
                Arbitraries.strings()
                        .withChars(" ,+=\\#\"<>;/\n\0\u001b\u202Eaé41")
                        .ofMinLength(1)
                        .ofMaxLength(12),
                Arbitraries.strings()
                        .withCharRange('\0', '\uD7FF')
                        .ofMinLength(1)
                        .ofMaxLength(64));
    }

    @Provide
    Arbitrary<Instant> times() {
        Arbitrary<Long> aroundTheEndOfUtcTime = Arbitraries.longs().between(2_524_607_998L, 2_524_608_001L);
        return Arbitraries.oneOf(Arbitraries.longs().between(FIRST_SECOND, LAST_SECOND), aroundTheEndOfUtcTime)
                .map(Instant::ofEpochSecond);
    }

    @Provide
    Arbitrary<BigInteger> serials() {
        return Arbitraries.bigIntegers()
                .between(BigInteger.ONE, BigInteger.ONE.shiftLeft(159).subtract(BigInteger.ONE));
    }

    @Property(tries = 300)
    void aNameSurvivesAsTextOnOneLine(@ForAll("texts") String commonName) throws Exception {
        Name name = Name.ofCommonName(commonName);
        assertFalse(Pattern.compile("[\\p{Cc}\\p{Cf}]|(?<!\\\\)<")
                .matcher(name.toString())
                .find());
        assertArrayEquals(name.encoded(), Name.of(name.toString()).encoded());
        assertEquals(commonName, Name.fromJca(name.toJca()).commonName().orElseThrow());
    }

    @Property(tries = 300)
    void derValuesSurvive(
            @ForAll BigInteger number,
            @ForAll @Size(max = 300) byte[] bytes,
            @ForAll("times") Instant time,
            @ForAll @IntRange(min = 0) int arc)
            throws Exception {
        String oid = "2." + arc + "." + arc;
        DerReader in = DerReader.ofSequence(
                Der.sequence(Der.integer(number), Der.octetString(bytes), Der.time(time), Der.oid(oid)));
        assertEquals(number, in.integer());
        assertArrayEquals(bytes, in.octetString());
        assertEquals(time, in.time());
        assertEquals(oid, in.oid());
        in.end();
    }

    @Property(tries = 40)
    void aCertificateKeepsItsFields(
            @ForAll("texts") String commonName,
            @ForAll("serials") BigInteger serial,
            @ForAll("times") Instant one,
            @ForAll("times") Instant other,
            @ForAll int address)
            throws Exception {
        List<Instant> period = Stream.of(one, other).sorted().toList();
        String host = InetAddress.getByAddress(
                        ByteBuffer.allocate(4).putInt(address).array())
                .getHostAddress();
        String pem = ROOT.issue(CertificateBuilder.server(
                                Name.ofCommonName(commonName), ROOT.key().publicKey(), host)
                        .serialNumber(serial)
                        .validity(period.get(0), period.get(1)))
                .toPem();
        Certificate read = PkiFile.parse(pem.getBytes(US_ASCII)).certificate();
        assertEquals(commonName, read.subject().commonName().orElseThrow());
        assertTrue(read.matchesHost(host));
        for (X509Certificate view : List.of(read.toJca(), (X509Certificate) jdk().generateCertificate(stream(pem)))) {
            assertEquals(serial, view.getSerialNumber());
            assertEquals(
                    period,
                    List.of(view.getNotBefore().toInstant(), view.getNotAfter().toInstant()));
            assertEquals(List.of(List.of(7, host)), List.copyOf(view.getSubjectAlternativeNames()));
            assertEquals(List.of(Oids.SERVER_AUTH), view.getExtendedKeyUsage());
            assertEquals(Set.of(Oids.BASIC_CONSTRAINTS, Oids.KEY_USAGE), view.getCriticalExtensionOIDs());
            assertEquals(-1, view.getBasicConstraints());
            assertEquals(read, Certificate.fromJca(view));
            view.verify(ROOT.key().publicKey().toJca());
        }
    }

    @Property(tries = 30)
    void aCrlKeepsItsEntries(
            @ForAll @Size(max = 20) Set<@From("serials") BigInteger> serials,
            @ForAll("times") Instant date,
            @ForAll Revocation.Reason reason)
            throws Exception {
        Assume.that(reason != Revocation.Reason.REMOVE_FROM_CRL);
        List<Revocation> entries = serials.stream()
                .map(serial -> new Revocation(serial, date, reason))
                .toList();
        CrlBuilder builder = CrlBuilder.create();
        entries.forEach(builder::revoke);
        String pem = builder.sign(ROOT.certificate(), ROOT.key()).toPem();
        assertEquals(entries, PkiFile.parse(pem.getBytes(US_ASCII)).crl().revocations());
        X509CRL theirs = (X509CRL) jdk().generateCRL(stream(pem));
        serials.forEach(serial -> assertEquals(
                date, theirs.getRevokedCertificate(serial).getRevocationDate().toInstant()));
    }

    @Property(tries = 20)
    void aRequestKeepsItsNames(@ForAll("texts") String commonName, @ForAll int number) throws Exception {
        GeneralName host = GeneralName.dns("h" + number + ".example.org");
        String pem = RequestBuilder.of(Name.ofCommonName(commonName))
                .alternativeName(host)
                .sign(ROOT.key())
                .toPem();
        CertificateRequest read = PkiFile.parse(pem.getBytes(US_ASCII)).request();
        assertEquals(commonName, read.subject().commonName().orElseThrow());
        assertEquals(List.of(host), read.alternativeNames());
        byte[] forged = read.encoded();
        forged[forged.length - 100] ^= 1;
        assertRefused("its own key did not sign it", () -> CertificateRequest.parse(forged));
    }

    @Provide
    Arbitrary<KeyType> quickTypes() {
        return Arbitraries.of("ML-DSA-65", "ML-KEM-768", "P-256", "P-521", "Ed25519", "MLDSA44-ECDSA-P256-SHA256")
                .map(KeyType::named);
    }

    @Property(tries = 40)
    void aKeySurvivesInEachForm(@ForAll("quickTypes") KeyType type, @ForAll PrivateKeyForm form, @ForAll int seed)
            throws Exception {
        PrivateKeyInfo key = type.generate(new SeededRandom(seed));
        PrivateKeyInfo read = PkiFile.parse(key.toPem(form).exposeCopy()).privateKey();
        assertTrue(key.encoded(form).matches(read.encoded(form)));
        assertEquals(key.publicKey(), PrivateKeyInfo.fromJca(read.toJca()).publicKey());
        assertEquals(key.publicKey(), PublicKeyInfo.fromJca(read.publicKey().toJca()));
    }

    private static CertificateFactory jdk() throws GeneralSecurityException {
        return CertificateFactory.getInstance("X.509");
    }

    private static InputStream stream(String pem) {
        return new ByteArrayInputStream(pem.getBytes(US_ASCII));
    }
}
