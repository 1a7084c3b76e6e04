package org.qsvpn.demo;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Instant;
import org.qsvpn.config.Config;
import org.qsvpn.config.ConfigException;
import org.qsvpn.config.read.ConfigReader;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.mldsa.MlDsa;
import org.qsvpn.wire.TlsCryptV2ServerKey;
import org.qsvpn.x509.Certificate;
import org.qsvpn.x509.Name;
import org.qsvpn.x509.issue.CertificateBuilder;
import org.qsvpn.x509.keys.KeyType;
import org.qsvpn.x509.keys.PrivateKeyInfo;

/** The settings of both ends, under a new CA. The keys guard nothing and never reach a file, so they pass as text. */
record DemoSite(Config server, Config client) {
    private static final KeyType KEYS = KeyType.of(MlDsa.ML_DSA_65);

    static DemoSite create(String address, int port) throws ConfigException {
        try (PrivateKeyInfo caKey = KEYS.generate();
                PrivateKeyInfo serverKey = KEYS.generate();
                PrivateKeyInfo clientKey = KEYS.generate()) {
            Certificate ca = CertificateBuilder.ca(Name.ofCommonName("qsvpn demo CA"), caKey.publicKey())
                    .selfSign(caKey);
            Certificate server = CertificateBuilder.server(
                            Name.ofCommonName("demo server"), serverKey.publicKey(), address)
                    .sign(ca, caKey);
            Certificate client = CertificateBuilder.client(Name.ofCommonName("demo client"), clientKey.publicKey())
                    .sign(ca, caKey);
            SecureRandom random = new SecureRandom();
            TlsCryptV2ServerKey wrapping = TlsCryptV2ServerKey.generate(random);
            String serverLines =
                    "server 10.8.0.0 255.255.255.0\ntopology subnet\nremote-cert-tls client\nlocal " + address + "\n";
            String clientLines = "client\nremote-cert-tls server\npersist-tun\nremote " + address + "\n";
            String both = "dev tun\nport " + port + "\n" + block("ca", ca.toPem());
            return new DemoSite(
                    read(both + serverLines, server, serverKey, wrapping.fileText()),
                    read(
                            both + clientLines,
                            client,
                            clientKey,
                            wrapping.issue(Instant.now(), random).fileText()));
        }
    }

    private static Config read(String lines, Certificate certificate, PrivateKeyInfo key, byte[] wrappingKey)
            throws ConfigException {
        try (Secret pem = key.toPem()) {
            String blocks = block("cert", certificate.toPem())
                    + block("key", text(pem.exposeCopy()))
                    + block("tls-crypt-v2", text(wrappingKey));
            return ConfigReader.parse(lines + blocks, Path.of("/"));
        }
    }

    private static String block(String name, String content) {
        return "<" + name + ">\n" + content.strip() + "\n</" + name + ">\n";
    }

    private static String text(byte[] ascii) {
        return new String(ascii, StandardCharsets.US_ASCII);
    }
}
