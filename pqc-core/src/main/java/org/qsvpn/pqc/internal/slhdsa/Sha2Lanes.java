package org.qsvpn.pqc.internal.slhdsa;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * What the lanes of SHA-256 and SHA-512 share: laying out ADRSc || M || padding in 64-bit words. The block of PK.seed
 * that comes before them is hashed once.
 */
abstract class Sha2Lanes implements Lanes {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final int blockSize;
    private final int nodeWords;
    private int messageWords;
    private int blocks;

    Sha2Lanes(int blockSize, int n) {
        this.blockSize = blockSize;
        this.nodeWords = n / Long.BYTES;
    }

    /** Makes room for so many blocks in each lane, all zero. */
    abstract void clearInput(int blockCount);

    abstract void putInput(int word, int lane, long value);

    abstract long digestWord(int word, int lane);

    /** Compresses one block of the input, from the state after PK.seed if it is the first. */
    abstract void compress(int block);

    /** Makes the input the block of PK.seed. */
    final void loadSeed(byte[] pk) {
        clearInput(1);
        for (int lane = 0; lane < width(); lane++) {
            for (int i = 0; i < nodeWords; i++) {
                putInput(i, lane, (long) WORDS.get(pk, i * Long.BYTES));
            }
        }
    }

    @Override
    public final void setLength(int length) {
        messageWords = length / Long.BYTES;
        // The padding is at least one byte, and a length that takes an eighth of a block.
        blocks = (Address.COMPRESSED_SIZE + length + blockSize / 8) / blockSize + 1;
        clearInput(blocks);
        long bits = 8L * (blockSize + Address.COMPRESSED_SIZE + length);
        for (int lane = 0; lane < width(); lane++) {
            putInput(blocks * blockSize / Long.BYTES - 1, lane, bits);
        }
    }

    /** ADRSc leaves two bytes of a word free, so each word of M is split over two. */
    @Override
    public final void load(int lane, Address adrs, byte[] in, int offset) {
        putInput(0, lane, adrs.compressedWord(0));
        putInput(1, lane, adrs.compressedWord(1));
        long carried = adrs.compressedWord(2);
        for (int i = 0; i < messageWords; i++) {
            long word = (long) WORDS.get(in, offset + i * Long.BYTES);
            putInput(2 + i, lane, carried | (word >>> 48));
            carried = word << 16;
        }
        putInput(2 + messageWords, lane, carried | 0x8000);
    }

    @Override
    public final void run() {
        for (int block = 0; block < blocks; block++) {
            compress(block);
        }
    }

    @Override
    public final void store(int lane, byte[] out, int offset) {
        for (int i = 0; i < nodeWords; i++) {
            WORDS.set(out, offset + i * Long.BYTES, digestWord(i, lane));
        }
    }
}
