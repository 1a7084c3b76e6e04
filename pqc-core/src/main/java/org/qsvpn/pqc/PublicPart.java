package org.qsvpn.pqc;

/**
 * The public part of a key pair. It has passed its checks, is immutable, and equals another of the same algorithm and
 * encoding.
 */
public sealed interface PublicPart permits EncapsulationKey, VerifyingKey {
    /** Returns the parameter set. */
    Algorithm algorithm();

    /** Returns a copy of the key in the specification's encoding. */
    byte[] encoded();
}
