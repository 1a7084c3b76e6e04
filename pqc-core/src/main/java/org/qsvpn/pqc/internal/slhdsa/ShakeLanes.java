package org.qsvpn.pqc.internal.slhdsa;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.qsvpn.pqc.internal.keccak.Keccak;
import org.qsvpn.pqc.internal.keccak.KeccakBatch;

/** SHAKE256(PK.seed || ADRS || M) in each lane of a Keccak batch. */
final class ShakeLanes implements Lanes.Chaining {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int RATE_WORDS = Keccak.SHAKE256_RATE / Long.BYTES;
    private static final int ADDRESS_WORDS = Address.SIZE / Long.BYTES;

    private final byte[] pk;
    private final KeccakBatch batch;
    private final int width;
    private final int nodeWords;

    /** The padded inputs, interleaved as the state is. */
    private long[] input = new long[0];

    private int messageWords;
    private int blocks;

    ShakeLanes(int n, byte[] pk, KeccakBatch batch) {
        this.pk = pk;
        this.batch = batch;
        this.width = batch.width();
        this.nodeWords = n / Long.BYTES;
    }

    @Override
    public int width() {
        return width;
    }

    @Override
    public void setLength(int length) {
        messageWords = length / Long.BYTES;
        int end = nodeWords + ADDRESS_WORDS + messageWords;
        blocks = end / RATE_WORDS + 1;
        int size = blocks * RATE_WORDS * width;
        Arrays.fill(input, 0);
        if (input.length < size) {
            input = new long[size];
        }
        for (int lane = 0; lane < width; lane++) {
            for (int i = 0; i < nodeWords; i++) {
                input[i * width + lane] = (long) WORDS.get(pk, i * Long.BYTES);
            }
            input[end * width + lane] = Keccak.SHAKE_SUFFIX;
            input[size - width + lane] |= Long.MIN_VALUE;
        }
    }

    @Override
    public void load(int lane, Address adrs, byte[] in, int offset) {
        int at = nodeWords * width + lane;
        for (int i = 0; i < ADDRESS_WORDS; i++) {
            input[at] = Long.reverseBytes(adrs.word(i));
            at += width;
        }
        for (int i = 0; i < messageWords; i++) {
            input[at] = (long) WORDS.get(in, offset + i * Long.BYTES);
            at += width;
        }
    }

    @Override
    public void run() {
        long[] state = batch.state();
        int blockSize = RATE_WORDS * width;
        System.arraycopy(input, 0, state, 0, blockSize);
        Arrays.fill(state, blockSize, state.length, 0);
        batch.permute();
        for (int block = 1; block < blocks; block++) {
            for (int i = 0; i < blockSize; i++) {
                state[i] ^= input[block * blockSize + i];
            }
            batch.permute();
        }
    }

    @Override
    public void feedBack() {
        int message = (nodeWords + ADDRESS_WORDS) * width;
        System.arraycopy(batch.state(), 0, input, message, nodeWords * width);
        // The hash address is below 16, and so all in the last byte of ADRS.
        for (int i = message - width; i < message; i++) {
            input[i] += 1L << 56;
        }
    }

    @Override
    public void store(int lane, byte[] out, int offset) {
        long[] state = batch.state();
        for (int i = 0; i < nodeWords; i++) {
            WORDS.set(out, offset + i * Long.BYTES, state[i * width + lane]);
        }
    }

    @Override
    public void wipe() {
        batch.wipe();
        Arrays.fill(input, 0);
    }
}
