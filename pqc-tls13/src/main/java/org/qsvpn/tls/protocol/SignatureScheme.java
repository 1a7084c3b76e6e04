package org.qsvpn.tls.protocol;

import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qsvpn.tls.internal.words.Texts;
import org.qsvpn.x509.keys.KeyType;
import org.qsvpn.x509.keys.PublicKeyInfo;
import org.qsvpn.x509.keys.SigningScheme;

/**
 * The signature schemes, in the default order of preference. Later releases may add more.
 *
 * <p>Composite ML-DSA has no assigned code points. This library's own are 0xFF80 plus the last number of the OID.
 */
public enum SignatureScheme {
    /** ML-DSA-65. */
    MLDSA65(0x0905, "ML-DSA-65"),
    /** ML-DSA-87. */
    MLDSA87(0x0906, "ML-DSA-87"),
    /** ML-DSA-44. */
    MLDSA44(0x0904, "ML-DSA-44"),
    /** SLH-DSA-SHA2-128s. */
    SLHDSA_SHA2_128S(0x0911, "SLH-DSA-SHA2-128s"),
    /** SLH-DSA-SHA2-128f. */
    SLHDSA_SHA2_128F(0x0912, "SLH-DSA-SHA2-128f"),
    /** SLH-DSA-SHA2-192s. */
    SLHDSA_SHA2_192S(0x0913, "SLH-DSA-SHA2-192s"),
    /** SLH-DSA-SHA2-192f. */
    SLHDSA_SHA2_192F(0x0914, "SLH-DSA-SHA2-192f"),
    /** SLH-DSA-SHA2-256s. */
    SLHDSA_SHA2_256S(0x0915, "SLH-DSA-SHA2-256s"),
    /** SLH-DSA-SHA2-256f. */
    SLHDSA_SHA2_256F(0x0916, "SLH-DSA-SHA2-256f"),
    /** SLH-DSA-SHAKE-128s. */
    SLHDSA_SHAKE_128S(0x0917, "SLH-DSA-SHAKE-128s"),
    /** SLH-DSA-SHAKE-128f. */
    SLHDSA_SHAKE_128F(0x0918, "SLH-DSA-SHAKE-128f"),
    /** SLH-DSA-SHAKE-192s. */
    SLHDSA_SHAKE_192S(0x0919, "SLH-DSA-SHAKE-192s"),
    /** SLH-DSA-SHAKE-192f. */
    SLHDSA_SHAKE_192F(0x091A, "SLH-DSA-SHAKE-192f"),
    /** SLH-DSA-SHAKE-256s. */
    SLHDSA_SHAKE_256S(0x091B, "SLH-DSA-SHAKE-256s"),
    /** SLH-DSA-SHAKE-256f. */
    SLHDSA_SHAKE_256F(0x091C, "SLH-DSA-SHAKE-256f"),
    /** Round-3 Falcon-512, on oqs-provider's private code point. */
    FALCON512(0xFED7, "Falcon-512"),
    /** Round-3 Falcon-1024, on oqs-provider's private code point. */
    FALCON1024(0xFEDA, "Falcon-1024"),
    /** Composite ML-DSA-44 with RSA2048 PSS, on a private code point. */
    MLDSA44_RSA2048_PSS_SHA256(0xFFA5, "MLDSA44-RSA2048-PSS-SHA256"),
    /** Composite ML-DSA-44 with Ed25519, on a private code point. */
    MLDSA44_ED25519_SHA512(0xFFA7, "MLDSA44-Ed25519-SHA512"),
    /** Composite ML-DSA-44 with ECDSA P256, on a private code point. */
    MLDSA44_ECDSA_P256_SHA256(0xFFA8, "MLDSA44-ECDSA-P256-SHA256"),
    /** Composite ML-DSA-65 with RSA3072 PSS, on a private code point. */
    MLDSA65_RSA3072_PSS_SHA512(0xFFA9, "MLDSA65-RSA3072-PSS-SHA512"),
    /** Composite ML-DSA-65 with RSA4096 PSS, on a private code point. */
    MLDSA65_RSA4096_PSS_SHA512(0xFFAB, "MLDSA65-RSA4096-PSS-SHA512"),
    /** Composite ML-DSA-65 with ECDSA P256, on a private code point. */
    MLDSA65_ECDSA_P256_SHA512(0xFFAD, "MLDSA65-ECDSA-P256-SHA512"),
    /** Composite ML-DSA-65 with ECDSA P384, on a private code point. */
    MLDSA65_ECDSA_P384_SHA512(0xFFAE, "MLDSA65-ECDSA-P384-SHA512"),
    /** Composite ML-DSA-65 with Ed25519, on a private code point. */
    MLDSA65_ED25519_SHA512(0xFFB0, "MLDSA65-Ed25519-SHA512"),
    /** Composite ML-DSA-87 with ECDSA P384, on a private code point. */
    MLDSA87_ECDSA_P384_SHA512(0xFFB1, "MLDSA87-ECDSA-P384-SHA512"),
    /** Composite ML-DSA-87 with Ed448, on a private code point. */
    MLDSA87_ED448_SHAKE256(0xFFB3, "MLDSA87-Ed448-SHAKE256"),
    /** Composite ML-DSA-87 with RSA3072 PSS, on a private code point. */
    MLDSA87_RSA3072_PSS_SHA512(0xFFB4, "MLDSA87-RSA3072-PSS-SHA512"),
    /** Composite ML-DSA-87 with RSA4096 PSS, on a private code point. */
    MLDSA87_RSA4096_PSS_SHA512(0xFFB5, "MLDSA87-RSA4096-PSS-SHA512"),
    /** Composite ML-DSA-87 with ECDSA P521, on a private code point. */
    MLDSA87_ECDSA_P521_SHA512(0xFFB6, "MLDSA87-ECDSA-P521-SHA512"),
    /** Ed25519. */
    ED25519(0x0807, "Ed25519"),
    /** Ed448. */
    ED448(0x0808, "Ed448"),
    /** ECDSA on P-256 with SHA-256. */
    ECDSA_SECP256R1_SHA256(0x0403, "P-256"),
    /** ECDSA on P-384 with SHA-384. */
    ECDSA_SECP384R1_SHA384(0x0503, "P-384"),
    /** ECDSA on P-521 with SHA-512. */
    ECDSA_SECP521R1_SHA512(0x0603, "P-521"),
    /** RSA-PSS with SHA-256, by an ordinary RSA key. */
    RSA_PSS_RSAE_SHA256(0x0804, "RSA"),
    /** RSA-PSS with SHA-384, by an ordinary RSA key. */
    RSA_PSS_RSAE_SHA384(0x0805, "RSA"),
    /** RSA-PSS with SHA-512, by an ordinary RSA key. */
    RSA_PSS_RSAE_SHA512(0x0806, "RSA"),
    /** RSA-PSS with SHA-256, by a key that is marked for PSS. */
    RSA_PSS_PSS_SHA256(0x0809, "RSA-PSS"),
    /** RSA-PSS with SHA-384, by a key that is marked for PSS. */
    RSA_PSS_PSS_SHA384(0x080A, "RSA-PSS"),
    /** RSA-PSS with SHA-512, by a key that is marked for PSS. */
    RSA_PSS_PSS_SHA512(0x080B, "RSA-PSS"),
    /** RSA PKCS#1 v1.5 with SHA-256, in certificates only. */
    RSA_PKCS1_SHA256(0x0401, "RSA"),
    /** RSA PKCS#1 v1.5 with SHA-384, in certificates only. */
    RSA_PKCS1_SHA384(0x0501, "RSA"),
    /** RSA PKCS#1 v1.5 with SHA-512, in certificates only. */
    RSA_PKCS1_SHA512(0x0601, "RSA");

    private static final int FIRST_PRIVATE_CODE = 0xFE00;

    private final int code;
    /** A name, so that an algorithm is loaded only when it is used. */
    private final String keyType;

    SignatureScheme(int code, String keyType) {
        this.code = code;
        this.keyType = keyType;
    }

    /**
     * Returns the scheme with this name, in any case. A post-quantum scheme also answers to its key type's name.
     *
     * @throws IllegalArgumentException if there is none
     */
    public static SignatureScheme named(String name) {
        for (SignatureScheme scheme : values()) {
            if (scheme.name().equalsIgnoreCase(name)
                    || (scheme.isPostQuantum() && scheme.keyType.equalsIgnoreCase(name))) {
                return scheme;
            }
        }
        String hint = name.toLowerCase(Locale.ROOT).contains("dilithium")
                ? "round-3 Dilithium is obsolete and its successor is ML-DSA; "
                : "";
        throw new IllegalArgumentException(
                "unknown TLS signature scheme \"" + Texts.printable(name) + "\": " + hint + "use one of "
                        + Stream.of(values()).map(SignatureScheme::standardName).collect(Collectors.joining(", ")));
    }

    /** Returns the code point. */
    public int code() {
        return code;
    }

    /** Returns the name in IANA's style, such as {@code mldsa65}. */
    public String standardName() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Tells whether the scheme, or a half of it, is meant to withstand a quantum computer. */
    public boolean isPostQuantum() {
        return compareTo(ED25519) < 0;
    }

    /** Tells whether IANA has not assigned the code point. Such a scheme is off unless the settings name it. */
    public boolean isPrivateUse() {
        return code >= FIRST_PRIVATE_CODE;
    }

    /** Tells whether the scheme may sign a handshake, and not only certificates. */
    public boolean signsHandshakes() {
        return this != RSA_PKCS1_SHA256 && this != RSA_PKCS1_SHA384 && this != RSA_PKCS1_SHA512;
    }

    /** Returns the type of key that signs. */
    public KeyType keyType() {
        return KeyType.named(keyType);
    }

    /** Returns how the key signs. */
    public SigningScheme signingScheme() {
        return switch (this) {
            case ECDSA_SECP256R1_SHA256 -> SigningScheme.ECDSA_SHA256;
            case ECDSA_SECP384R1_SHA384 -> SigningScheme.ECDSA_SHA384;
            case ECDSA_SECP521R1_SHA512 -> SigningScheme.ECDSA_SHA512;
            case RSA_PSS_RSAE_SHA256, RSA_PSS_PSS_SHA256 -> SigningScheme.RSA_PSS_SHA256;
            case RSA_PSS_RSAE_SHA384, RSA_PSS_PSS_SHA384 -> SigningScheme.RSA_PSS_SHA384;
            case RSA_PSS_RSAE_SHA512, RSA_PSS_PSS_SHA512 -> SigningScheme.RSA_PSS_SHA512;
            case RSA_PKCS1_SHA256 -> SigningScheme.RSA_PKCS1_SHA256;
            case RSA_PKCS1_SHA384 -> SigningScheme.RSA_PKCS1_SHA384;
            case RSA_PKCS1_SHA512 -> SigningScheme.RSA_PKCS1_SHA512;
            default -> SigningScheme.of(keyType());
        };
    }

    /** Tells whether {@code key} can sign a handshake with this scheme. */
    public boolean fits(PublicKeyInfo key) {
        return signsHandshakes()
                && key.type().standardName().equals(keyType)
                && signingScheme().fits(key);
    }

    @Override
    public String toString() {
        return standardName();
    }
}
