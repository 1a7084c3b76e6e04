package org.qsvpn.pqc.internal.falcon;

import org.qsvpn.pqc.internal.Streams;
import org.qsvpn.pqc.internal.keccak.Keccak;

/** Algorithm 3: hashes a nonce and a message, which arrives in pieces, to a polynomial modulo q. */
public final class HashToPoint implements Streams.Sink {
    /** The size of the nonce r. */
    public static final int NONCE_SIZE = 40;

    /** The largest multiple of q that 16 bits hold. */
    private static final int LIMIT = 5 * ModQ.Q;

    private final Keccak shake = Keccak.shake256();

    /** Starts with the nonce at {@code offset}. */
    public HashToPoint(byte[] nonce, int offset) {
        shake.absorb(nonce, offset, NONCE_SIZE);
    }

    @Override
    public void update(byte[] data, int offset, int length) {
        shake.absorb(data, offset, length);
    }

    /** Adds the coefficients of the hash, each in [0, q), to those of {@code sum}. */
    void finishVartime(int[] sum) {
        int n = sum.length;
        int count = 0;
        while (count < n) {
            long samples = Long.reverseBytes(shake.squeezeLong());
            for (int i = 0; i < 4 && count < n; i++, samples <<= 16) {
                int t = (int) (samples >>> 48);
                // A mask, as a branch would be mispredicted for one sample in sixteen.
                int accepted = (t - LIMIT) >> 31;
                sum[count] += (t % ModQ.Q) & accepted;
                count -= accepted;
            }
        }
    }
}
