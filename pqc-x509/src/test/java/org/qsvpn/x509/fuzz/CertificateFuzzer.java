package org.qsvpn.x509.fuzz;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import org.qsvpn.pqc.internal.der.Der;
import org.qsvpn.pqc.internal.der.DerReader;
import org.qsvpn.x509.Certificate;
import org.qsvpn.x509.CertificateRequest;
import org.qsvpn.x509.Crl;
import org.qsvpn.x509.path.PathValidator;
import org.qsvpn.x509.path.Purpose;
import org.qsvpn.x509.path.RevocationCheck;

/**
 * The parsers of certificates, CRLs and requests. What parses is signed anew by the seeds' CA, since otherwise no change
 * would get past the signature to the validator's own readers.
 */
public final class CertificateFuzzer {
    private CertificateFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Attempt.run(() -> certificate(input));
        Attempt.run(() -> crl(input));
        Attempt.run(() -> Attempt.assertOneLine(CertificateRequest.parse(input)));
    }

    private static void certificate(byte[] input) throws GeneralSecurityException {
        Certificate certificate = Certificate.parse(input);
        assertArrayEquals(input, certificate.encoded());
        Attempt.assertOneLine(certificate);
        certificate.matchesHost("www.example.org");
        X509Certificate view = certificate.toJca();
        Attempt.assertOneLine(
                Arrays.asList(view.getSigAlgName(), view.getPublicKey().getAlgorithm()));
        view.getSubjectX500Principal();
        view.getIssuerX500Principal();
        view.getSubjectUniqueID();
        view.getSubjectAlternativeNames();
        Attempt.run(view::getIssuerAlternativeNames);
        Attempt.run(() -> certificate.verifySignature(certificate.publicKey()));

        Certificate signed = Certificate.parse(signedAnew(input));
        Attempt.run(() -> validate(Seeds.VALIDATOR.withCrls(List.of(Seeds.CRL)), List.of(signed, Seeds.CA)));
        Attempt.run(() -> validate(Seeds.VALIDATOR, List.of(Seeds.LEAF, signed)));
    }

    private static void crl(byte[] input) throws GeneralSecurityException {
        Attempt.assertOneLine(Crl.parse(input));
        List<Crl> crls = List.of(Crl.parse(signedAnew(input)));
        validate(Seeds.VALIDATOR.withCrls(crls, RevocationCheck.LEAF_ONLY), List.of(Seeds.LEAF, Seeds.CA));
    }

    private static void validate(PathValidator validator, List<Certificate> chain) throws GeneralSecurityException {
        Attempt.assertOneLine(validator.validate(chain, Purpose.TLS_SERVER, Seeds.TIME, "www.example.org"));
    }

    private static byte[] signedAnew(byte[] input) throws GeneralSecurityException {
        byte[] body = DerReader.ofSequence(input).element();
        var scheme = Seeds.KEY.publicKey().usualScheme();
        return Der.sequence(body, scheme.encoded(), Der.bitString(Seeds.KEY.sign(scheme, body)));
    }
}
