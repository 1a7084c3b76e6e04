package org.qsvpn.x509.issue;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.qsvpn.pqc.internal.der.Der;
import org.qsvpn.pqc.internal.der.Tag;
import org.qsvpn.x509.Certificate;
import org.qsvpn.x509.Crl;
import org.qsvpn.x509.Extension;
import org.qsvpn.x509.Fixtures;
import org.qsvpn.x509.Fixtures.Party;
import org.qsvpn.x509.GeneralName;
import org.qsvpn.x509.KeyUsage;
import org.qsvpn.x509.Name;
import org.qsvpn.x509.internal.Oids;
import org.qsvpn.x509.keys.KeyType;
import org.qsvpn.x509.keys.PublicKeyInfo;
import org.qsvpn.x509.keys.SigningScheme;

class BuildersTest {
    private static final Party ROOT = Fixtures.root("root");
    private static final Party LEAF = ROOT.server("leaf");

    private static void assertMistake(String cause, Executable attempt) {
        String message = assertThrows(IllegalArgumentException.class, attempt).getMessage();
        assertTrue(message.contains(cause), message);
    }

    private static CertificateBuilder client() {
        return CertificateBuilder.client(Name.of("CN=alice"), LEAF.key().publicKey());
    }

    @Test
    void theProfilesGrantNoMoreThanTheirJobs() {
        assertEquals(
                Optional.of(Set.of(KeyUsage.KEY_CERT_SIGN, KeyUsage.CRL_SIGN)),
                ROOT.certificate().keyUsage());
        Certificate client = ROOT.issue(client());
        assertFalse(client.isCa());
        assertEquals(Optional.of(Set.of(KeyUsage.DIGITAL_SIGNATURE)), client.keyUsage());
        assertEquals(Optional.of(List.of(Oids.CLIENT_AUTH)), client.extendedKeyUsage());
        assertNotEquals(client.serialNumber(), ROOT.issue(client()).serialNumber());
        PublicKeyInfo kem = KeyType.named("ML-KEM-512").generate().publicKey();
        assertEquals(
                Optional.of(Set.of(KeyUsage.KEY_ENCIPHERMENT)),
                ROOT.issue(CertificateBuilder.endEntity(Name.of("CN=kem"), kem)).keyUsage());
    }

    @Test
    void refusesWhatWouldNotValidate() {
        assertMistake("is not a CA", () -> LEAF.issue(client()));
        assertMistake("does not match", () -> client().sign(ROOT.certificate(), LEAF.key()));
        assertMistake("its own key", () -> client().selfSign(ROOT.key()));
        assertMistake("before it starts", () -> client().validity(Instant.now(), Instant.EPOCH));
        assertMistake("positive", () -> client().serialNumber(BigInteger.ZERO));
        assertMistake("cannot have", () -> client().keyUsage(KeyUsage.KEY_AGREEMENT));
        assertMistake(
                "no CA below it",
                () -> ROOT.ca("last", builder -> builder.maxPathLength(0)).ca("more", builder -> builder));
    }

    @Test
    void aSuccessorKeepsItsEntriesAndItsIssuer() {
        Crl first =
                CrlBuilder.create().revoke(LEAF.certificate(), Instant.now()).sign(ROOT.certificate(), ROOT.key());
        Crl second = CrlBuilder.after(first).sign(ROOT.certificate(), ROOT.key());
        assertTrue(second.revokes(LEAF.certificate()));
        assertEquals(Optional.of(BigInteger.TWO), second.number());
        Party other = Fixtures.root("other");
        assertMistake("cannot revoke", () -> CrlBuilder.after(first).sign(other.certificate(), other.key()));
    }

    @Test
    void aDeltaHasNoCompleteSuccessor() throws Exception {
        byte[] scheme = SigningScheme.ED25519.encoded();
        byte[] indicator =
                Extension.of(Oids.DELTA_CRL_INDICATOR, true, Der.integer(1)).encoded();
        byte[] body = Der.sequence(
                Der.integer(1),
                scheme,
                Name.of("CN=root").encoded(),
                Der.time(Instant.EPOCH),
                Der.explicit(0, Der.sequence(indicator)));
        Crl delta = Crl.parse(Der.sequence(body, scheme, Der.bitString(new byte[0])));
        assertMistake("may not be complete", () -> CrlBuilder.after(delta));
    }

    /** Such a name comes from a request. A reader in C would take it for the part before the zero. */
    @Test
    void certifiesNoNameWithAHiddenEnd() throws Exception {
        for (int form : new int[] {1, 2, 6}) {
            byte[] text = "bank.example\0.evil.example".getBytes(StandardCharsets.US_ASCII);
            GeneralName name = GeneralName.parse(Der.element(Tag.primitive(form), text));
            assertMistake("bank.example\\00.evil.example is not printable", () -> client().alternativeName(name));
        }
    }
}
