package org.qsvpn.pqc;

import java.security.SecureRandom;
import org.qsvpn.pqc.internal.SystemRandom;

/** One parameter set of a signature scheme. */
public non-sealed interface SignatureAlgorithm extends Algorithm {
    /** Returns the size of a signature, or the largest size where it varies. */
    int signatureSize();

    @Override
    default SigningKey generate() {
        return generate(SystemRandom.INSTANCE);
    }

    @Override
    SigningKey generate(SecureRandom random);

    @Override
    VerifyingKey parsePublicKey(byte[] encoded) throws EncodingException;

    @Override
    SigningKey parsePrivateKey(Secret encoded) throws EncodingException;

    @Override
    default SigningKey fromSeed(Secret seed) throws EncodingException {
        throw new EncodingException(EncodingException.Reason.UNSUPPORTED, standardName() + " keys have no seed form");
    }
}
