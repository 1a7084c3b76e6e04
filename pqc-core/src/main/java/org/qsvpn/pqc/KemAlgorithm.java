package org.qsvpn.pqc;

import java.security.SecureRandom;
import java.util.List;
import org.qsvpn.pqc.internal.SystemRandom;

/** One parameter set of a key encapsulation mechanism. */
public non-sealed interface KemAlgorithm extends Algorithm {
    /** Returns the size of a ciphertext. */
    int ciphertextSize();

    /** Returns the size of a shared secret. */
    int secretSize();

    @Override
    default DecapsulationKey generate() {
        return generate(SystemRandom.INSTANCE);
    }

    @Override
    DecapsulationKey generate(SecureRandom random);

    /** Makes as many independent keys as are cheapest to make together: one, unless the algorithm says otherwise. */
    default List<DecapsulationKey> generateBatch(SecureRandom random) {
        return List.of(generate(random));
    }

    @Override
    EncapsulationKey parsePublicKey(byte[] encoded) throws EncodingException;

    @Override
    DecapsulationKey parsePrivateKey(Secret encoded) throws EncodingException;

    @Override
    default DecapsulationKey fromSeed(Secret seed) throws EncodingException {
        throw new EncodingException(EncodingException.Reason.UNSUPPORTED, standardName() + " keys have no seed form");
    }
}
