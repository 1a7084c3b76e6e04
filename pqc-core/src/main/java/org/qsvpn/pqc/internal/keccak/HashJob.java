package org.qsvpn.pqc.internal.keccak;

/** Hashes two arrays, one after the other, into a range of a third. */
public final class HashJob extends KeccakJob {
    private final int rate;
    private final int suffix;
    private final byte[] head;
    private final byte[] tail;
    private final byte[] out;
    private final int outEnd;
    private int outPosition;

    /** Whole blocks absorbed, in bytes. It passes the message's length with the block that holds the padding. */
    private int absorbed;

    private HashJob(int rate, int suffix, byte[] head, byte[] tail, byte[] out, int offset, int length) {
        this.rate = rate;
        this.suffix = suffix;
        this.head = head;
        this.tail = tail;
        this.out = out;
        this.outPosition = offset;
        this.outEnd = offset + length;
    }

    /** Makes the job that writes 32 bytes of SHA3-256. */
    public static HashJob sha3_256(byte[] head, byte[] tail, byte[] out) {
        return new HashJob(Keccak.SHAKE256_RATE, Keccak.SHA3_SUFFIX, head, tail, out, 0, 32);
    }

    /** Makes the job that writes 64 bytes of SHA3-512. */
    public static HashJob sha3_512(byte[] head, byte[] tail, byte[] out) {
        return new HashJob(Keccak.SHA3_512_RATE, Keccak.SHA3_SUFFIX, head, tail, out, 0, 64);
    }

    /** Makes the job that writes {@code length} bytes of SHAKE256. */
    public static HashJob shake256(byte[] head, byte[] tail, byte[] out, int offset, int length) {
        return new HashJob(Keccak.SHAKE256_RATE, Keccak.SHAKE_SUFFIX, head, tail, out, offset, length);
    }

    @Override
    protected void absorb(KeccakBatch batch, int instance) {
        int left = head.length + tail.length - absorbed;
        if (left < 0) {
            return;
        }
        int count = Math.min(left, rate);
        int fromHead = Math.max(0, Math.min(count, head.length - absorbed));
        batch.xorBytes(instance, 0, head, absorbed, fromHead);
        batch.xorBytes(instance, fromHead, tail, absorbed + fromHead - head.length, count - fromHead);
        if (left < rate) {
            batch.xorByte(instance, left, suffix);
            batch.xorByte(instance, rate - 1, Keccak.LAST_PAD_BIT);
        }
        absorbed += rate;
    }

    @Override
    protected boolean squeeze(KeccakBatch batch, int instance) {
        if (absorbed <= head.length + tail.length) {
            return false;
        }
        int count = Math.min(rate, outEnd - outPosition);
        batch.readBytes(instance, 0, out, outPosition, count);
        outPosition += count;
        return outPosition == outEnd;
    }
}
