package org.qsvpn.pqc;

import java.security.SecureRandom;

/** One parameter set of a key encapsulation mechanism or a signature scheme. Sizes are in bytes. */
public sealed interface Algorithm permits KemAlgorithm, SignatureAlgorithm {
    /** Returns the name that the specification gives this set, such as {@code ML-KEM-768}. */
    String standardName();

    /** Returns NIST's security category, 1 to 5. */
    int securityCategory();

    /** Returns the size of {@link PublicPart#encoded()}. */
    int publicKeySize();

    /** Returns the size of {@link PrivatePart#encoded()}. */
    int privateKeySize();

    /** Returns the size of {@link PrivatePart#seed()}, or 0 if the specification has no seed form. */
    default int seedSize() {
        return 0;
    }

    /** Generates a key with the platform's default generator. */
    PrivatePart generate();

    /** Generates a key from the bytes of {@code random}. */
    PrivatePart generate(SecureRandom random);

    /** Checks and reads a public key in the specification's encoding. */
    PublicPart parsePublicKey(byte[] encoded) throws EncodingException;

    /** Checks and reads a private key in the specification's (expanded) encoding. The caller still owns the secret. */
    PrivatePart parsePrivateKey(Secret encoded) throws EncodingException;

    /** Derives the key of a seed. The caller still owns the secret. */
    PrivatePart fromSeed(Secret seed) throws EncodingException;
}
