package org.qsvpn.pqc.mlkem;

import java.security.SecureRandom;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.Encapsulation;
import org.qsvpn.pqc.EncapsulationKey;
import org.qsvpn.pqc.internal.mlkem.MlKemOperation;
import org.qsvpn.pqc.internal.mlkem.MlKemParameters;
import org.qsvpn.pqc.internal.mlkem.PublicKeyMaterial;

final class MlKemEncapsulationKey implements EncapsulationKey {
    private final MlKem algorithm;
    private final PublicKeyMaterial material;

    MlKemEncapsulationKey(MlKem algorithm, PublicKeyMaterial material) {
        this.algorithm = algorithm;
        this.material = material;
    }

    @Override
    public MlKem algorithm() {
        return algorithm;
    }

    @Override
    public byte[] encoded() {
        return material.encoded();
    }

    /** ML-KEM.Encaps (FIPS 203, Algorithm 20). */
    @Override
    public Encapsulation encapsulate(SecureRandom random) {
        byte[] m = new byte[MlKemParameters.SEED_SIZE];
        try (MlKemOperation operation = algorithm.newOperation()) {
            random.nextBytes(m);
            return operation.encaps(material, m);
        } finally {
            Arrays.fill(m, (byte) 0);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MlKemEncapsulationKey that && material.equals(that.material);
    }

    @Override
    public int hashCode() {
        return material.hashCode();
    }

    @Override
    public String toString() {
        return algorithm.standardName() + " public key";
    }
}
