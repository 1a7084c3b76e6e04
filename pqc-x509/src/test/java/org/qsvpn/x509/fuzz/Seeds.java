package org.qsvpn.x509.fuzz;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_16;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import javax.crypto.spec.PBEParameterSpec;
import org.qsvpn.pqc.PrivateKeyForm;
import org.qsvpn.pqc.internal.der.Der;
import org.qsvpn.pqc.internal.der.DerReader;
import org.qsvpn.pqc.internal.der.Tag;
import org.qsvpn.testing.SeededRandom;
import org.qsvpn.x509.Certificate;
import org.qsvpn.x509.Crl;
import org.qsvpn.x509.Extension;
import org.qsvpn.x509.Fixtures;
import org.qsvpn.x509.GeneralName;
import org.qsvpn.x509.Name;
import org.qsvpn.x509.Revocation;
import org.qsvpn.x509.internal.Oids;
import org.qsvpn.x509.issue.CertificateBuilder;
import org.qsvpn.x509.issue.CrlBuilder;
import org.qsvpn.x509.issue.RequestBuilder;
import org.qsvpn.x509.keys.KeyType;
import org.qsvpn.x509.keys.PrivateKeyInfo;
import org.qsvpn.x509.keys.SigningScheme;
import org.qsvpn.x509.path.PathValidator;

/** Valid inputs to start from, mostly small ones. Run with a folder's name, it writes them there as a corpus. */
public final class Seeds {
    static final Instant TIME = Instant.parse("2030-01-01T00:00:00Z");

    /** The one key of the whole hierarchy, so that a target can sign as any member. */
    static final PrivateKeyInfo KEY = KeyType.ED25519.generate(new SeededRandom(1));

    private static final byte[] POINT = Der.explicit(
            0, Der.explicit(0, GeneralName.uri("http://example.org/crl").encoded()));
    private static final Certificate ROOT =
            dated(CertificateBuilder.ca(Name.of("CN=root"), KEY.publicKey())).selfSign(KEY);

    static final PathValidator VALIDATOR = PathValidator.trusting(List.of(ROOT));

    static final Certificate CA = dated(CertificateBuilder.ca(Name.of("CN=ca,O=Example"), KEY.publicKey()))
            .maxPathLength(1)
            .permit(GeneralName.dns("example.org"))
            .permit(GeneralName.ip("10.0.0.0/8"))
            .permit(GeneralName.directory(Name.of("O=Example")))
            .exclude(GeneralName.email("root@example.org"))
            .exclude(GeneralName.uri(".example.com"))
            .extension(sequence(Oids.POLICY_MAPPINGS, Der.sequence(Der.oid("2.999.2"), Der.oid("2.999.1"))))
            .extension(sequence(Oids.POLICY_CONSTRAINTS, Der.element(Tag.primitive(0), new byte[1])))
            .extension(Extension.of(Oids.INHIBIT_ANY_POLICY, true, Der.integer(1)))
            .sign(ROOT, KEY);

    static final Certificate LEAF = dated(CertificateBuilder.server(
                    Name.of("CN=www+emailAddress=a@example.org,O=Example"),
                    KEY.publicKey(),
                    "*.example.org",
                    "10.0.0.1"))
            .alternativeName(GeneralName.uri("https://example.org/"))
            .extension(sequence(Oids.CRL_DISTRIBUTION_POINTS, Der.sequence(POINT)))
            .sign(CA, KEY);

    static final Crl CRL = CrlBuilder.create()
            .validity(TIME, TIME)
            .revoke(new Revocation(BigInteger.TEN, TIME, Revocation.Reason.SUPERSEDED))
            .sign(CA, KEY);

    private Seeds() {}

    private static CertificateBuilder dated(CertificateBuilder builder) {
        byte[] policies = Der.join(Der.sequence(Der.oid("2.999.1")), Der.sequence(Der.oid("2.999.2")));
        return builder.validity(TIME, TIME)
                .random(new SeededRandom(2))
                .extension(sequence(Oids.CERTIFICATE_POLICIES, policies));
    }

    private static Extension sequence(String oid, byte[] contents) {
        return Extension.of(oid, false, Der.sequence(contents));
    }

    static List<byte[]> all() throws Exception {
        List<byte[]> seeds = new ArrayList<>(List.of(
                ROOT.encoded(),
                CA.encoded(),
                LEAF.encoded(),
                CRL.encoded(),
                partitionedCrl(),
                LEAF.subject().encoded(),
                SigningScheme.RSA_PSS_SHA384.encoded(),
                RequestBuilder.of(LEAF.subject())
                        .alternativeName(GeneralName.dns("example.org"))
                        .sign(KEY)
                        .encoded(),
                ("note\r\n" + LEAF.toPem() + Fixtures.text(KEY.toPem()) + CRL.toPem()).getBytes(US_ASCII),
                ROOT.toPem().getBytes(UTF_16),
                Fixtures.text(KEY.toPem())
                        .replaceFirst("\n", "\nProc-Type: 4,ENCRYPTED\nDEK-Info: DES-EDE3-CBC,0011223344556677\n\n")
                        .getBytes(US_ASCII),
                pkcs12("PBEWithHmacSHA256AndAES_128"),
                pkcs12("PBEWithSHA1AndDESede")));
        for (String type : List.of("P-256", "Ed448", "ML-DSA-44", "ML-KEM-512", "MLDSA44-ECDSA-P256-SHA256")) {
            PrivateKeyInfo key = KeyType.named(type).generate(new SeededRandom(3));
            seeds.add(key.encoded(PrivateKeyForm.BOTH).exposeCopy());
            seeds.add(key.publicKey().encoded());
        }
        return seeds;
    }

    /** Its signature is empty, since the target signs it. */
    private static byte[] partitionedCrl() {
        byte[] scheme = SigningScheme.ED25519.encoded();
        byte[] scope = sequence(Oids.ISSUING_DISTRIBUTION_POINT, POINT).encoded();
        byte[] body = Der.sequence(
                Der.integer(1), scheme, CA.subject().encoded(), Der.time(TIME), Der.explicit(0, Der.sequence(scope)));
        return Der.sequence(body, scheme, Der.bitString(new byte[0]));
    }

    /** Without its MAC, which would stop every change at the door. */
    private static byte[] pkcs12(String protection) throws Exception {
        char[] password = PemFuzzer.PASSWORD.toCharArray();
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setEntry(
                "key",
                new KeyStore.PrivateKeyEntry(KEY.toJca(), new java.security.cert.Certificate[] {ROOT.toJca()}),
                new KeyStore.PasswordProtection(password, protection, new PBEParameterSpec(new byte[8], 1)));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        store.store(out, password);
        var fields = DerReader.ofSequence(out.toByteArray());
        return Der.sequence(fields.element(), fields.element());
    }

    public static void main(String[] arguments) throws Exception {
        Path folder = Files.createDirectories(Path.of(arguments[0]));
        List<byte[]> seeds = all();
        for (int i = 0; i < seeds.size(); i++) {
            Files.write(folder.resolve("seed-" + i), seeds.get(i));
        }
    }
}
