package org.qsvpn.pqc.internal.kernel;

import jdk.incubator.vector.IntVector;

/** Holds this package's only use of the Vector API, so that no other class of it needs the module. */
final class VectorWidth {
    private VectorWidth() {}

    static int preferredBits() {
        return IntVector.SPECIES_PREFERRED.vectorBitSize();
    }
}
