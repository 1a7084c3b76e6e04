package org.qsvpn.pqc;

import java.security.SecureRandom;
import org.qsvpn.pqc.internal.SystemRandom;

/** The public key of a key encapsulation mechanism. */
public non-sealed interface EncapsulationKey extends PublicPart {
    @Override
    KemAlgorithm algorithm();

    /** Makes a fresh shared secret and the ciphertext that carries it to this key's owner. */
    default Encapsulation encapsulate() {
        return encapsulate(SystemRandom.INSTANCE);
    }

    /** Encapsulates with the bytes of {@code random}. */
    Encapsulation encapsulate(SecureRandom random);
}
