package org.qsvpn.pqc.internal.keccak;

import org.jspecify.annotations.Nullable;

/** The work of one sponge, cut at its permutations so that a {@link KeccakScheduler} can share them with other jobs. */
public abstract class KeccakJob {
    @Nullable
    KeccakJob nextInQueue;

    boolean done;

    /** Makes a job, which runs once. */
    protected KeccakJob() {}

    /** Adds the next block of input, if any is left, before a permutation. The instance starts as zeros. */
    protected abstract void absorb(KeccakBatch batch, int instance);

    /** Takes a block of output, if the input has ended, after a permutation. Returns whether the job is done. */
    protected abstract boolean squeeze(KeccakBatch batch, int instance);
}
