package org.qsvpn.pqc.internal.mlkem;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/**
 * The species of the vector twin. It stores shorts, and computes in int lanes, as no lane type multiplies high.
 * It uses no long vectors: a second long species in the API's shared type profiles can keep C2 from compiling Keccak.
 */
final class VectorShapes {
    static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
    static final int LANES = INTS.length();

    /** Two neighbouring coefficients to an int lane. */
    static final VectorSpecies<Short> PAIRS = INTS.withLanes(short.class);

    /** One coefficient to an int lane. */
    static final VectorSpecies<Short> SHORTS = VectorSpecies.of(short.class, VectorShape.forBitSize(16 * LANES));

    /** One byte to an int lane. No shape is under 64 bits, so at four lanes half of the bytes are ignored. */
    static final VectorSpecies<Byte> BYTES =
            VectorSpecies.of(byte.class, VectorShape.forBitSize(Math.max(64, 8 * LANES)));

    /** Byte shuffles stay at 128 bits, where every processor has them as one instruction. */
    static final VectorSpecies<Byte> SIXTEEN_BYTES = ByteVector.SPECIES_128;

    static final VectorSpecies<Short> EIGHT_SHORTS = ShortVector.SPECIES_128;

    private VectorShapes() {}
}
