package org.qsvpn.x509;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.function.Executable;
import org.qsvpn.pqc.Secret;
import org.qsvpn.x509.issue.CertificateBuilder;
import org.qsvpn.x509.keys.KeyType;
import org.qsvpn.x509.keys.PrivateKeyInfo;
import org.qsvpn.x509.path.PathValidator;

/** Small hierarchies for tests. */
public final class Fixtures {
    public static final KeyType ML_DSA = KeyType.named("ML-DSA-44");

    private Fixtures() {}

    public static String text(Secret pem) {
        return new String(pem.exposeCopy(), StandardCharsets.US_ASCII);
    }

    /** Asserts a checked refusal whose message names the cause. */
    public static void assertRefused(String cause, Executable attempt) {
        String message = assertThrows(GeneralSecurityException.class, attempt).getMessage();
        assertTrue(message.contains(cause), message);
    }

    public static Party root(String name) {
        return root(name, ML_DSA, builder -> builder);
    }

    public static Party root(String name, KeyType type, UnaryOperator<CertificateBuilder> change) {
        PrivateKeyInfo key = type.generate();
        return new Party(
                change.apply(CertificateBuilder.ca(Name.ofCommonName(name), key.publicKey()))
                        .selfSign(key),
                key);
    }

    /** A certificate and its key. */
    public record Party(Certificate certificate, PrivateKeyInfo key) {
        public Party ca(String name, UnaryOperator<CertificateBuilder> change) {
            PrivateKeyInfo own = ML_DSA.generate();
            return new Party(issue(change.apply(CertificateBuilder.ca(Name.ofCommonName(name), own.publicKey()))), own);
        }

        public Party server(String name, String... hosts) {
            return server(name, builder -> {
                for (String host : hosts) {
                    builder.alternativeName(GeneralName.host(host));
                }
                return builder;
            });
        }

        public Party server(String name, UnaryOperator<CertificateBuilder> change) {
            PrivateKeyInfo own = ML_DSA.generate();
            return new Party(
                    issue(change.apply(CertificateBuilder.server(Name.ofCommonName(name), own.publicKey()))), own);
        }

        public Certificate issue(CertificateBuilder builder) {
            return builder.sign(certificate, key);
        }

        public PathValidator validator() {
            return PathValidator.trusting(List.of(certificate));
        }
    }
}
