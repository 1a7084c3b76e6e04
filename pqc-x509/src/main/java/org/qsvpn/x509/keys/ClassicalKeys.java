package org.qsvpn.x509.keys;

import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.KeySpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.BadSignatureException;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.PrivateKeyForm;
import org.qsvpn.pqc.Secret;

/** RSA, ECDSA and EdDSA keys: we read and check the encodings, and the JDK does the arithmetic. */
final class ClassicalKeys {
    private ClassicalKeys() {}

    static Public publicKey(String algorithm, KeySpec spec, byte[] bits) throws EncodingException {
        try {
            return new Public(KeyFactory.getInstance(algorithm).generatePublic(spec), bits);
        } catch (GeneralSecurityException e) {
            throw refused(algorithm);
        }
    }

    static PrivateKey privateKey(String algorithm, KeySpec spec) throws EncodingException {
        try {
            return KeyFactory.getInstance(algorithm).generatePrivate(spec);
        } catch (GeneralSecurityException e) {
            throw refused(algorithm);
        }
    }

    /** The cause is left out, since a provider's message may quote the key. */
    private static EncodingException refused(String algorithm) {
        return new EncodingException(
                EncodingException.Reason.UNSUPPORTED, "the JDK refuses this " + algorithm + " key");
    }

    /** The JDK marks a key as restricted to PSS only if its own factory for those made it. */
    static PublicKey asPss(byte[] spki) {
        try {
            return KeyFactory.getInstance("RSASSA-PSS").generatePublic(new X509EncodedKeySpec(spki));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JDK refuses the RSA-PSS key", e);
        }
    }

    static PrivateKey asPss(Secret pkcs8) {
        byte[] bytes = pkcs8.exposeCopy();
        try {
            return KeyFactory.getInstance("RSASSA-PSS").generatePrivate(new PKCS8EncodedKeySpec(bytes));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JDK refuses the RSA-PSS key", e);
        } finally {
            Arrays.fill(bytes, (byte) 0);
        }
    }

    static KeyPair generate(String algorithm, AlgorithmParameterSpec parameters, SecureRandom random) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
            generator.initialize(parameters, random);
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JDK cannot generate " + algorithm + " keys", e);
        }
    }

    static final class Public implements KeyCodec.PublicMaterial {
        private final PublicKey key;
        private final byte[] bits;

        Public(PublicKey key, byte[] bits) {
            this.key = key;
            this.bits = bits;
        }

        PublicKey jca() {
            return key;
        }

        @Override
        public byte[] bits() {
            return bits;
        }

        @Override
        public void verify(SigningScheme scheme, byte[] message, byte[] signature) throws BadSignatureException {
            // JDK releases have let zero and negative ECDSA values, and bytes after an EdDSA signature, pass.
            switch (scheme.method()) {
                case ECDSA -> EcCodec.checkSignatureEncoding(signature);
                case EDDSA -> EdCodec.checkSignatureLength(bits, signature);
                default -> {}
            }
            boolean valid;
            try {
                Signature verifier = scheme.newJcaSignature();
                verifier.initVerify(key);
                verifier.update(message);
                valid = verifier.verify(signature);
            } catch (GeneralSecurityException e) {
                throw new BadSignatureException(
                        BadSignatureException.Reason.MALFORMED,
                        "the " + scheme + " signature is malformed: " + e.getMessage());
            }
            if (!valid) {
                throw new BadSignatureException(
                        BadSignatureException.Reason.MISMATCH, "the " + scheme + " signature does not verify");
            }
        }
    }

    static final class Private implements KeyCodec.PrivateMaterial {
        /** The JDK's key objects cannot be wiped, so closing only lets go of this one. */
        private final AtomicReference<@Nullable PrivateKey> key;

        private final Secret field;
        private final Public publicKey;

        /** Wipes {@code field}. */
        Private(PrivateKey key, byte[] field, Public publicKey) {
            this.key = new AtomicReference<>(key);
            this.field = Secret.take(field);
            this.publicKey = publicKey;
        }

        PrivateKey jca() {
            PrivateKey open = key.get();
            if (open == null) {
                throw new IllegalStateException("the key is closed");
            }
            return open;
        }

        @Override
        public Public publicKey() {
            return publicKey;
        }

        @Override
        public byte[] field(PrivateKeyForm form) {
            return field.exposeCopy();
        }

        @Override
        public byte[] sign(SigningScheme scheme, byte[] message, SecureRandom random) {
            try {
                Signature signer = scheme.newJcaSignature();
                signer.initSign(jca(), random);
                signer.update(message);
                return signer.sign();
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException("this JDK cannot sign with " + scheme, e);
            }
        }

        @Override
        public void close() {
            key.set(null);
            field.close();
        }
    }
}
