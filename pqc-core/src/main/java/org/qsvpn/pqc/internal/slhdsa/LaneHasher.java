package org.qsvpn.pqc.internal.slhdsa;

/**
 * Gathers queued hashes until they fill the lanes. Chains differ in length, so a lane whose chain has ended takes the
 * next one while the others go on. The schedule depends only on lengths, which are public.
 */
final class LaneHasher extends Hasher {
    private final Hasher single;

    private final Lanes.Chaining chainLanes;
    private final Outputs chainOutputs;
    private final int[] stepsLeft;
    private final int allLanes;

    /** A bit for each lane that holds a chain. */
    private int busyLanes;

    private final Lanes hashLanes;
    private final Outputs hashOutputs;
    private int queuedHashes;
    private int queuedNodes;

    /** Takes lanes for F and PRF, other lanes for H and T, and a hasher for work that comes alone. */
    LaneHasher(Hasher single, Lanes.Chaining chainLanes, Lanes hashLanes) {
        super(single.p);
        this.single = single;
        this.chainLanes = chainLanes;
        this.chainOutputs = new Outputs(chainLanes);
        this.stepsLeft = new int[chainLanes.width()];
        this.allLanes = -1 >>> (Integer.SIZE - chainLanes.width());
        this.hashLanes = hashLanes;
        this.hashOutputs = new Outputs(hashLanes);
        chainLanes.setLength(p.n);
    }

    @Override
    void hash(Address adrs, byte[] in, int inOffset, int nodes, byte[] out, int outOffset) {
        single.hash(adrs, in, inOffset, nodes, out, outOffset);
    }

    @Override
    void queueHash(Address adrs, byte[] in, int inOffset, int nodes, byte[] out, int outOffset) {
        if (nodes != queuedNodes) {
            runHashes();
            queuedNodes = nodes;
            hashLanes.setLength(nodes * p.n);
        }
        hashLanes.load(queuedHashes, adrs, in, inOffset);
        hashOutputs.set(queuedHashes, out, outOffset);
        if (++queuedHashes == hashLanes.width()) {
            runHashes();
        }
    }

    private void runHashes() {
        if (queuedHashes > 0) {
            hashLanes.run();
            for (int lane = 0; lane < queuedHashes; lane++) {
                hashOutputs.store(lane);
            }
            queuedHashes = 0;
        }
    }

    @Override
    void queueChain(Address adrs, byte[] in, int inOffset, int steps, byte[] out, int outOffset) {
        assert steps > 0;
        int lane = Integer.numberOfTrailingZeros(~busyLanes);
        chainLanes.load(lane, adrs, in, inOffset);
        chainOutputs.set(lane, out, outOffset);
        stepsLeft[lane] = steps;
        busyLanes |= 1 << lane;
        if (busyLanes == allLanes) {
            runUntilAChainEnds();
        }
    }

    private void runUntilAChainEnds() {
        int steps = Integer.MAX_VALUE;
        for (int lanes = busyLanes; lanes != 0; lanes &= lanes - 1) {
            steps = Math.min(steps, stepsLeft[Integer.numberOfTrailingZeros(lanes)]);
        }
        for (int step = 0; step < steps; step++) {
            chainLanes.run();
            chainLanes.feedBack();
        }
        for (int lanes = busyLanes; lanes != 0; lanes &= lanes - 1) {
            int lane = Integer.numberOfTrailingZeros(lanes);
            stepsLeft[lane] -= steps;
            if (stepsLeft[lane] == 0) {
                chainOutputs.store(lane);
                busyLanes &= ~(1 << lane);
            }
        }
    }

    @Override
    void flush() {
        while (busyLanes != 0) {
            runUntilAChainEnds();
        }
        runHashes();
    }

    @Override
    void wipe() {
        single.wipe();
        chainLanes.wipe();
        hashLanes.wipe();
    }

    /** Where each lane's digest goes. */
    private static final class Outputs {
        private final Lanes lanes;
        private final byte[][] arrays;
        private final int[] offsets;

        Outputs(Lanes lanes) {
            this.lanes = lanes;
            this.arrays = new byte[lanes.width()][];
            this.offsets = new int[lanes.width()];
        }

        void set(int lane, byte[] array, int offset) {
            // It is nearly always the same array, and storing a reference costs a collector barrier.
            if (arrays[lane] != array) {
                arrays[lane] = array;
            }
            offsets[lane] = offset;
        }

        void store(int lane) {
            lanes.store(lane, arrays[lane], offsets[lane]);
        }
    }
}
