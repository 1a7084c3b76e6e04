package org.qsvpn.tls.jsse;

import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.tls.protocol.SignatureScheme;
import org.qsvpn.x509.Certificate;
import org.qsvpn.x509.keys.KeyType;

/** Certificates and algorithms as the JDK's interfaces want them. */
final class JcaForms {
    private JcaForms() {}

    static X509Certificate[] of(List<Certificate> chain) {
        return chain.stream().map(Certificate::toJca).toArray(X509Certificate[]::new);
    }

    static List<Certificate> parse(List<? extends java.security.cert.Certificate> chain) throws EncodingException {
        List<Certificate> parsed = new ArrayList<>();
        for (java.security.cert.Certificate certificate : chain) {
            if (!(certificate instanceof X509Certificate x509)) {
                throw new EncodingException(EncodingException.Reason.UNSUPPORTED, "a certificate is not X.509");
            }
            parsed.add(Certificate.fromJca(x509));
        }
        return parsed;
    }

    /** Returns what a key manager may call a type of key. Java 17 knows a post-quantum one only by its OID. */
    static List<String> keyTypeNames(KeyType type) {
        return switch (type.standardName()) {
            case "RSA" -> List.of("RSA");
            case "RSA-PSS" -> List.of("RSASSA-PSS");
            case "P-256", "P-384", "P-521" -> List.of("EC");
            case "Ed25519", "Ed448" -> List.of("EdDSA", type.standardName());
            default ->
                List.of(
                        type.standardName(),
                        type.standardName().replaceFirst("^(ML-DSA|SLH-DSA|Falcon)-.*", "$1"),
                        type.oid());
        };
    }

    /** Returns the name of a scheme's {@link Signature}. */
    static String signatureName(SignatureScheme scheme) {
        String name = scheme.name();
        if (name.startsWith("RSA_PSS")) {
            return "RSASSA-PSS";
        }
        if (name.startsWith("RSA_PKCS1")) {
            return "SHA" + hashBits(scheme) + "withRSA";
        }
        return name.startsWith("ECDSA")
                ? "SHA" + hashBits(scheme) + "withECDSA"
                : scheme.keyType().standardName();
    }

    /** Returns every name under which a JDK may look for these schemes in a list. */
    static String[] signatureNames(List<SignatureScheme> schemes) {
        return schemes.stream()
                .flatMap(scheme -> Stream.concat(
                        Stream.of(signatureName(scheme)),
                        scheme.isPostQuantum() ? keyTypeNames(scheme.keyType()).stream() : Stream.empty()))
                .distinct()
                .toArray(String[]::new);
    }

    /** Signs with whichever provider holds {@code key}. */
    static byte[] sign(PrivateKey key, SignatureScheme scheme, byte[] message) throws GeneralSecurityException {
        String name = signatureName(scheme);
        Signature signature = Signature.getInstance(name);
        // The key comes first, since it selects the provider.
        signature.initSign(key);
        if (name.equals("RSASSA-PSS")) {
            String hash = "SHA-" + hashBits(scheme);
            signature.setParameter(
                    new PSSParameterSpec(hash, "MGF1", new MGF1ParameterSpec(hash), hashBits(scheme) / 8, 1));
        }
        signature.update(message);
        return signature.sign();
    }

    /** The names of the RSA and ECDSA schemes end in the size of their hash. */
    private static int hashBits(SignatureScheme scheme) {
        return Integer.parseInt(scheme.name().substring(scheme.name().length() - 3));
    }
}
