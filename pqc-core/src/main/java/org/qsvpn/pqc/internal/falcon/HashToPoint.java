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

    /** Returns n coefficients in [0, q). */
    short[] finishVartime(int n) {
        short[] c = new short[n];
        int count = 0;
        while (count < n) {
            long samples = Long.reverseBytes(shake.squeezeLong());
            for (int i = 0; i < 4 && count < n; i++, samples <<= 16) {
                int t = (int) (samples >>> 48);
                // A rejected sample is overwritten by the next, which spares a mispredicted branch.
                c[count] = (short) (t % ModQ.Q);
                count += (t - LIMIT) >>> 31;
            }
        }
        return c;
    }
}
