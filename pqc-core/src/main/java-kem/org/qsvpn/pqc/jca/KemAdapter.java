package org.qsvpn.pqc.jca;

import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import java.util.Objects;
import javax.crypto.DecapsulateException;
import javax.crypto.KEM;
import javax.crypto.KEMSpi;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.DecapsulationKey;
import org.qsvpn.pqc.Encapsulation;
import org.qsvpn.pqc.EncapsulationKey;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.Secret;

/** Encapsulates and decapsulates for {@link KEM}. Release 17 lacks that API, so this class is compiled apart. */
final class KemAdapter implements KEMSpi {
    private final ServiceScope scope;

    KemAdapter(ServiceScope scope) {
        this.scope = scope;
    }

    @Override
    public EncapsulatorSpi engineNewEncapsulator(
            PublicKey key, @Nullable AlgorithmParameterSpec parameters, @Nullable SecureRandom random)
            throws InvalidAlgorithmParameterException, InvalidKeyException {
        refuse(parameters);
        return new Sender((EncapsulationKey) scope.accept(key), random);
    }

    @Override
    public DecapsulatorSpi engineNewDecapsulator(PrivateKey key, @Nullable AlgorithmParameterSpec parameters)
            throws InvalidAlgorithmParameterException, InvalidKeyException {
        refuse(parameters);
        return new Receiver((DecapsulationKey) scope.accept(key));
    }

    private void refuse(@Nullable AlgorithmParameterSpec parameters) throws InvalidAlgorithmParameterException {
        if (parameters != null) {
            throw new InvalidAlgorithmParameterException(scope.name() + " takes no parameters");
        }
    }

    private static SecretKey slice(Secret secret, int from, int to, String algorithm) {
        Objects.checkFromToIndex(from, to, secret.length());
        Objects.requireNonNull(algorithm);
        byte[] bytes = secret.exposeCopy();
        try {
            return new SecretKeySpec(bytes, from, to - from, algorithm);
        } finally {
            Arrays.fill(bytes, (byte) 0);
        }
    }

    private record Sender(EncapsulationKey key, @Nullable SecureRandom random) implements EncapsulatorSpi {
        @Override
        public KEM.Encapsulated engineEncapsulate(int from, int to, String algorithm) {
            try (Encapsulation sent = random == null ? key.encapsulate() : key.encapsulate(random)) {
                return new KEM.Encapsulated(slice(sent.secret(), from, to, algorithm), sent.ciphertext(), null);
            }
        }

        @Override
        public int engineSecretSize() {
            return key.algorithm().secretSize();
        }

        @Override
        public int engineEncapsulationSize() {
            return key.algorithm().ciphertextSize();
        }
    }

    private record Receiver(DecapsulationKey key) implements DecapsulatorSpi {
        @Override
        public SecretKey engineDecapsulate(byte[] ciphertext, int from, int to, String algorithm)
                throws DecapsulateException {
            try (Secret secret = key.decapsulate(ciphertext)) {
                return slice(secret, from, to, algorithm);
            } catch (EncodingException e) {
                throw new DecapsulateException(e.getMessage(), e);
            }
        }

        @Override
        public int engineSecretSize() {
            return key.algorithm().secretSize();
        }

        @Override
        public int engineEncapsulationSize() {
            return key.algorithm().ciphertextSize();
        }
    }
}
