package org.qsvpn.tls;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.x509.Certificate;
import org.qsvpn.x509.Identity;
import org.qsvpn.x509.Name;
import org.qsvpn.x509.issue.CertificateBuilder;
import org.qsvpn.x509.keys.KeyType;
import org.qsvpn.x509.keys.PrivateKeyInfo;
import org.qsvpn.x509.path.PathValidator;

/** Certificates for tests: one CA for each type of key, made on first use. */
public final class TestPki {
    public static final String HOST = "server.test";

    private static final Map<String, TestPki> BY_KEY_TYPE = new ConcurrentHashMap<>();

    public final PrivateKeyInfo caKey;
    public final Certificate ca;
    public final Identity server;
    public final Identity client;

    private TestPki(String keyType) {
        caKey = generate(keyType);
        ca = CertificateBuilder.ca(Name.ofCommonName(keyType + " CA"), caKey.publicKey())
                .selfSign(caKey);
        server = serverFor(HOST, keyType);
        PrivateKeyInfo key = generate(keyType);
        client = identity(
                key,
                CertificateBuilder.client(Name.ofCommonName("alice"), key.publicKey())
                        .sign(ca, caKey));
    }

    public static TestPki of(String keyType) {
        return BY_KEY_TYPE.computeIfAbsent(keyType, TestPki::new);
    }

    public static TestPki usual() {
        return of("ML-DSA-65");
    }

    public static PrivateKeyInfo generate(String keyType) {
        return keyType.equals("RSA")
                ? PrivateKeyInfo.generateRsa(2048)
                : KeyType.named(keyType).generate();
    }

    public static Identity identity(PrivateKeyInfo key, Certificate... chain) {
        try {
            return Identity.of(key, List.of(chain));
        } catch (EncodingException e) {
            throw new AssertionError(e);
        }
    }

    /** Issues a server certificate under this CA. */
    public Identity serverFor(String host, String keyType) {
        PrivateKeyInfo key = generate(keyType);
        return identity(
                key,
                CertificateBuilder.server(Name.ofCommonName(host), key.publicKey(), host, "127.0.0.1")
                        .sign(ca, caKey));
    }

    public PathValidator validator() {
        return PathValidator.trusting(List.of(ca));
    }

    /** Settings for a client that has a certificate to show if asked. */
    public TlsSettings clientSettings() {
        return TlsSettings.defaults().withTrust(validator()).withCredentials(Credential.of(client));
    }

    /** Settings for a server that can check a client's certificate, but does not ask for one. */
    public TlsSettings serverSettings() {
        return TlsSettings.defaults().withTrust(validator()).withCredentials(Credential.of(server));
    }
}
