package org.qsvpn.pqc;

/**
 * The hashes that HashML-DSA (FIPS 204, 5.4) and HashSLH-DSA (FIPS 205, 10.2.2) may apply to a message first. A hash
 * with less collision resistance than the parameter set's category lowers the signature's strength to its own.
 */
public enum PreHash {
    /** SHA-224. */
    SHA2_224,
    /** SHA-256. */
    SHA2_256,
    /** SHA-384. */
    SHA2_384,
    /** SHA-512. */
    SHA2_512,
    /** SHA-512/224. */
    SHA2_512_224,
    /** SHA-512/256. */
    SHA2_512_256,
    /** SHA3-224. */
    SHA3_224,
    /** SHA3-256. */
    SHA3_256,
    /** SHA3-384. */
    SHA3_384,
    /** SHA3-512. */
    SHA3_512,
    /** SHAKE128 with 32 bytes of output. */
    SHAKE_128,
    /** SHAKE256 with 64 bytes of output. */
    SHAKE_256
}
