package org.qsvpn.tls.internal.exchange;

import java.security.SecureRandom;
import org.qsvpn.pqc.DecapsulationKey;
import org.qsvpn.pqc.Encapsulation;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.KemAlgorithm;
import org.qsvpn.pqc.Secret;

/** Any KEM of the algorithm table. */
record KemComponent(KemAlgorithm kem, KeyPool pool) implements Component {
    KemComponent(KemAlgorithm kem) {
        this(kem, new KeyPool(kem));
    }

    @Override
    public int offerSize() {
        return kem.publicKeySize();
    }

    @Override
    public int answerSize() {
        return kem.ciphertextSize();
    }

    @Override
    public Key generate(SecureRandom random) {
        return new KemKey(pool.take(random));
    }

    @Override
    public Encapsulation answer(byte[] offer, SecureRandom random) throws EncodingException {
        return kem.parsePublicKey(offer).encapsulate(random);
    }

    private record KemKey(DecapsulationKey key) implements Key {
        @Override
        public byte[] offer() {
            return key.publicKey().encoded();
        }

        @Override
        public Secret finish(byte[] answer) throws EncodingException {
            return key.decapsulate(answer);
        }

        @Override
        public void close() {
            key.close();
        }
    }
}
