package org.qsvpn.pqc.mlkem;

import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.DecapsulationKey;
import org.qsvpn.pqc.EncapsulationKey;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.internal.Enforces;
import org.qsvpn.pqc.internal.mlkem.MlKemOperation;
import org.qsvpn.pqc.internal.mlkem.PrivateKeyMaterial;

/** Operations read the key without a lock, and take it only to learn whether a close overtook them. */
final class MlKemDecapsulationKey implements DecapsulationKey {
    private final MlKem algorithm;
    private final PrivateKeyMaterial material;
    private final byte @Nullable [] seed;
    private boolean closed;

    MlKemDecapsulationKey(MlKem algorithm, PrivateKeyMaterial material, byte @Nullable [] seed) {
        this.algorithm = algorithm;
        this.material = material;
        this.seed = seed;
    }

    @Override
    public MlKem algorithm() {
        return algorithm;
    }

    @Override
    public EncapsulationKey publicKey() {
        return new MlKemEncapsulationKey(algorithm, material.publicKey());
    }

    @Override
    public Secret encoded() {
        try (MlKemOperation operation = algorithm.newOperation()) {
            return release(operation.encode(material));
        }
    }

    @Override
    public synchronized Optional<Secret> seed() {
        requireOpen();
        return seed == null ? Optional.empty() : Optional.of(Secret.copyOf(seed));
    }

    /** ML-KEM.Decaps (FIPS 203, Algorithm 21). */
    @Override
    @Enforces(
            @Enforces.Check(
                    rule = "FIPS 203, 7.3: the ciphertext has 32(du k + dv) bytes",
                    test = "MlKemTest.rejectsCiphertextsOfAnyOtherLength"))
    public Secret decapsulate(byte[] ciphertext) throws EncodingException {
        algorithm.requireLength("ciphertext", algorithm.ciphertextSize(), ciphertext.length);
        try (MlKemOperation operation = algorithm.newOperation()) {
            // A copy, so that what is compared is what was decrypted, even if another thread writes to the array.
            return release(operation.decaps(material, ciphertext.clone()));
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        material.wipe();
        if (seed != null) {
            Arrays.fill(seed, (byte) 0);
        }
    }

    @Override
    public String toString() {
        return algorithm.standardName() + " private key";
    }

    /** Hands out a result unless the key is closed, as it is if the operation saw any part of the wiping. */
    private synchronized Secret release(byte[] result) {
        try {
            requireOpen();
            return Secret.copyOf(result);
        } finally {
            Arrays.fill(result, (byte) 0);
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the key is closed");
        }
    }
}
