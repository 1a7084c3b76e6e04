package org.qsvpn.pqc.internal.mlkem;

import static org.qsvpn.pqc.internal.mlkem.Field.N;
import static org.qsvpn.pqc.internal.mlkem.Field.Q;
import static org.qsvpn.pqc.internal.mlkem.MlKemParameters.SEED_SIZE;

import org.qsvpn.pqc.internal.Declassified;
import org.qsvpn.pqc.internal.keccak.Keccak;
import org.qsvpn.pqc.internal.keccak.KeccakBatch;
import org.qsvpn.pqc.internal.keccak.KeccakJob;

/** SampleNTT (FIPS 203, Algorithm 7): one entry of the public matrix. It squeezes for as long as it takes. */
final class SampleNtt extends KeccakJob {
    private static final int BLOCK_WORDS = Keccak.SHAKE128_RATE / Long.BYTES;

    private final byte[] ek;
    private final int row;
    private final int column;
    private final short[] aHat;
    private boolean seeded;
    private int filled;

    /** Makes the job that fills {@code aHat} from rho, the last 32 bytes of {@code ek}. */
    SampleNtt(byte[] ek, int row, int column, short[] aHat) {
        this.ek = ek;
        this.row = row;
        this.column = column;
        this.aHat = aHat;
    }

    @Override
    protected void absorb(KeccakBatch batch, int instance) {
        if (!seeded) {
            batch.xorBytes(instance, 0, ek, ek.length - SEED_SIZE, SEED_SIZE);
            batch.xorByte(instance, SEED_SIZE, column);
            batch.xorByte(instance, SEED_SIZE + 1, row);
            batch.padShake(instance, SEED_SIZE + 2, Keccak.SHAKE128_RATE);
            seeded = true;
        }
    }

    @Override
    @Declassified(
            value = "this instance of the batch has absorbed only the public rho",
            scope = Declassified.Scope.BODY)
    protected boolean squeeze(KeccakBatch batch, int instance) {
        long[] state = batch.state();
        int width = batch.width();
        int count = filled;
        // Three words hold 16 candidates, which are taken four at a time.
        for (int w = 0; w < BLOCK_WORDS && count < N; w += 3) {
            long first = state[w * width + instance];
            long second = state[(w + 1) * width + instance];
            long third = state[(w + 2) * width + instance];
            count = takeFour(first, count);
            count = takeFour(first >>> 48 | second << 16, count);
            count = takeFour(second >>> 32 | third << 32, count);
            count = takeFour(third >>> 16, count);
        }
        filled = count;
        return count == N;
    }

    /** Offers the four candidates in the low 48 bits, and returns the new count. */
    private int takeFour(long bits, int count) {
        if (count <= N - 4) {
            int low = (int) bits;
            int high = (int) (bits >>> 24);
            return take(high >> 12, take(high, take(low >> 12, take(low, count))));
        }
        int next = count;
        for (int shift = 0; shift < 48 && next < N; shift += 12) {
            next = take((int) (bits >>> shift), next);
        }
        return next;
    }

    /** One candidate in five is refused, which no processor predicts: so it is stored, and then overwritten. */
    private int take(int bits, int count) {
        int candidate = bits & 0xFFF;
        aHat[count] = (short) candidate;
        return count + ((candidate - Q) >>> 31);
    }
}
