package org.qsvpn.pqc.internal.mldsa;

import java.util.Arrays;
import org.qsvpn.pqc.internal.keccak.Keccak;
import org.qsvpn.pqc.internal.keccak.KeccakBatch;
import org.qsvpn.pqc.internal.keccak.LittleEndian;

/**
 * The streams SHAKE(seed || column || row), in row order, from which ExpandA and ExpandS sample. It squeezes
 * as many at once as the Keccak twin has lanes. With 256 columns, the two index bytes are a little-endian counter.
 */
final class XofStreams {
    /** The column count that makes the index a plain 16-bit counter. */
    static final int COUNTER = 256;

    private final KeccakBatch batch = KeccakBatch.create();
    private final byte[] seed;
    private final int rate;
    private final int columns;
    private final int usualLength;
    private final byte[] squeezed;

    private int index = -1;
    private byte[] bytes;
    private int offset;
    private int length;

    /**
     * Starts before the first stream.
     *
     * @param seed 32 or 64 bytes, which are read from the first stream on, and wiped with this object
     * @param rate the rate that tells SHAKE128 from SHAKE256
     * @param blocks how much of each stream to squeeze unasked
     */
    XofStreams(byte[] seed, int rate, int blocks, int columns) {
        this.seed = seed;
        this.rate = rate;
        this.columns = columns;
        this.usualLength = blocks * rate;
        this.squeezed = new byte[batch.width() * usualLength + MlDsaKernel.SLACK];
        this.bytes = squeezed;
    }

    /** Moves to the next stream. */
    void next() {
        dropLengthened();
        index++;
        int lane = index % batch.width();
        if (lane == 0) {
            absorb();
            squeeze();
        }
        offset = lane * usualLength;
        length = usualLength;
    }

    /** Doubles how much of the current stream is at hand, for a sampler whose seed was unlucky. */
    void lengthen() {
        dropLengthened();
        Keccak sponge = rate == Keccak.SHAKE128_RATE ? Keccak.shake128() : Keccak.shake256();
        int suffix = suffix(index);
        offset = 0;
        length *= 2;
        bytes = sponge.absorb(seed)
                .absorbByte(suffix & 0xFF)
                .absorbByte(suffix >> 8)
                .squeeze(length + MlDsaKernel.SLACK);
        sponge.wipe();
    }

    /** Returns the array in which the current stream has {@link #length()} bytes from {@link #offset()} on. */
    byte[] bytes() {
        return bytes;
    }

    int offset() {
        return offset;
    }

    int length() {
        return length;
    }

    boolean runsOnCurrentTwin() {
        return batch.isCurrent();
    }

    /** Zeroes the seed and all that came of it, and goes back before the first stream. */
    void wipe() {
        dropLengthened();
        index = -1;
        batch.wipe();
        Arrays.fill(seed, (byte) 0);
        Arrays.fill(squeezed, (byte) 0);
    }

    private void dropLengthened() {
        if (length > usualLength) {
            Arrays.fill(bytes, (byte) 0);
            bytes = squeezed;
        }
    }

    private int suffix(int stream) {
        return (((stream / columns) & 0xFF) << 8) | (stream % columns);
    }

    private void absorb() {
        long[] state = batch.state();
        int width = batch.width();
        int seedWords = seed.length / Long.BYTES;
        Arrays.fill(state, 0);
        for (int lane = 0; lane < width; lane++) {
            for (int word = 0; word < seedWords; word++) {
                state[word * width + lane] = LittleEndian.getLong(seed, word * Long.BYTES);
            }
            state[seedWords * width + lane] = suffix(index + lane) | (Keccak.SHAKE_SUFFIX << 16);
            state[(rate / Long.BYTES - 1) * width + lane] = Long.MIN_VALUE;
        }
    }

    private void squeeze() {
        for (int done = 0; done < usualLength; done += rate) {
            batch.permute();
            for (int lane = 0; lane < batch.width(); lane++) {
                batch.readBytes(lane, 0, squeezed, lane * usualLength + done, rate);
            }
        }
    }
}
