package org.qsvpn.tls.internal.exchange;

import java.security.SecureRandom;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.qsvpn.pqc.DecapsulationKey;
import org.qsvpn.pqc.KemAlgorithm;
import org.qsvpn.pqc.internal.SystemRandom;

/**
 * One-time keys of a KEM that makes them cheaply in batches. Each leaves the pool once. The pool holds less than two
 * batches, and nothing if the KEM's batch is one key.
 */
final class KeyPool {
    private final KemAlgorithm kem;
    private final Queue<DecapsulationKey> spare = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean usedBefore = new AtomicBoolean();

    KeyPool(KemAlgorithm kem) {
        this.kem = kem;
    }

    DecapsulationKey take(SecureRandom random) {
        // A caller's own generator serves only that caller, and a process that connects once needs no batch.
        if (random != SystemRandom.INSTANCE || !usedBefore.getAndSet(true)) {
            return kem.generate(random);
        }
        DecapsulationKey key = spare.poll();
        if (key != null) {
            return key;
        }
        List<DecapsulationKey> batch = kem.generateBatch(random);
        if (batch.size() > 1) {
            store(batch.subList(1, batch.size()));
        }
        return batch.get(0);
    }

    /** Another thread may have filled the pool meanwhile. */
    private synchronized void store(List<DecapsulationKey> keys) {
        for (DecapsulationKey key : keys) {
            if (spare.size() < 2 * keys.size()) {
                spare.add(key);
            } else {
                key.close();
            }
        }
    }
}
