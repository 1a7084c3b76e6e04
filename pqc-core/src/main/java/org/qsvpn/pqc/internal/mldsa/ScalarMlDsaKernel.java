package org.qsvpn.pqc.internal.mldsa;

import static org.qsvpn.pqc.internal.mldsa.Field.N;
import static org.qsvpn.pqc.internal.mldsa.Field.Q;
import static org.qsvpn.pqc.internal.mldsa.Field.reduce;

import java.util.Arrays;
import org.qsvpn.pqc.internal.keccak.LittleEndian;

/** The twin that runs everywhere, in integers. */
final class ScalarMlDsaKernel implements MlDsaKernel {
    /** Divides by 256, and undoes the division by RADIX that reducing the products brought. */
    private static final long SCALE = Field.multiplierVartime((long) Field.N_INVERSE * Field.RADIX);

    static final int CANDIDATE_MASK = (1 << 23) - 1;

    @Override
    public void ntt(int[] w, int[] wHat, Scratch scratch) {
        assert Field.withinVartime(w, Q - 1);
        System.arraycopy(w, 0, wHat, 0, N);
        ScalarNtt.forward(wHat, scratch.ints());
    }

    @Override
    public void innerProduct(int[][] aHat, int[][] bHat, int[] w, Scratch scratch) {
        // Loops as plain as these are vectorised by C2 itself.
        long[] sums = scratch.longs();
        Arrays.fill(sums, 0);
        for (int j = 0; j < aHat.length; j++) {
            int[] a = aHat[j];
            int[] b = bHat[j];
            for (int i = 0; i < N; i++) {
                sums[i] += (long) a[i] * b[i];
            }
        }
        for (int i = 0; i < N; i++) {
            w[i] = reduce(sums[i] * Field.Q_INVERSE);
        }
        ScalarNtt.inverse(w, scratch.ints());
        for (int i = 0; i < N; i++) {
            w[i] = reduce(w[i] * SCALE);
        }
    }

    /** No byte overflows, so adding longs adds eight of them. */
    @Override
    public void sumWindows(byte[] table, int[] windows, int from, int to, byte[] sums) {
        for (int i = 0; i < N; i += 32) {
            long sum0 = 0;
            long sum1 = 0;
            long sum2 = 0;
            long sum3 = 0;
            for (int t = from; t < to; t++) {
                int start = windows[t] + i;
                sum0 += LittleEndian.getLong(table, start);
                sum1 += LittleEndian.getLong(table, start + 8);
                sum2 += LittleEndian.getLong(table, start + 16);
                sum3 += LittleEndian.getLong(table, start + 24);
            }
            LittleEndian.putLong(sums, i, sum0);
            LittleEndian.putLong(sums, i + 8, sum1);
            LittleEndian.putLong(sums, i + 16, sum2);
            LittleEndian.putLong(sums, i + 24, sum3);
        }
    }

    @Override
    public void pack(int[] w, int base, int sign, int bits, byte[] out, int offset) {
        BitPacking.pack(w, base, sign, bits, out, offset);
    }

    @Override
    public void bitUnpack(byte[] in, int offset, int top, int bits, int[] w) {
        BitPacking.bitUnpack(in, offset, top, bits, w);
    }

    @Override
    public boolean sampleUniformVartime(byte[] stream, int offset, int length, int[] aHat) {
        return finishUniformVartime(stream, offset, offset + length, aHat, 0);
    }

    /** Goes on sampling from stream[start, end) with {@code sampled} coefficients in place. */
    static boolean finishUniformVartime(byte[] stream, int start, int end, int[] aHat, int sampled) {
        int count = sampled;
        int position = start;
        // Four candidates in 12 bytes, which are nearly always all good.
        for (; count <= N - 4 && position <= end - 12; position += 12) {
            long first = LittleEndian.getLong(stream, position);
            long last = LittleEndian.getLong(stream, position + 4);
            count = keepIfBelowQ((int) first, aHat, count);
            count = keepIfBelowQ((int) (first >>> 24), aHat, count);
            count = keepIfBelowQ((int) (last >>> 16), aHat, count);
            count = keepIfBelowQ((int) (last >>> 40), aHat, count);
        }
        for (; count < N && position < end; position += 3) {
            int low = (stream[position] & 0xFF) | ((stream[position + 1] & 0xFF) << 8);
            count = keepIfBelowQ(low | (stream[position + 2] << 16), aHat, count);
        }
        return count == N;
    }

    private static int keepIfBelowQ(int threeBytes, int[] aHat, int count) {
        int candidate = threeBytes & CANDIDATE_MASK;
        if (candidate >= Q) {
            return count;
        }
        aHat[count] = candidate;
        return count + 1;
    }

    @Override
    public void power2Round(int[] t, int[] t1) {
        for (int i = 0; i < N; i++) {
            int r = t[i];
            t1[i] = Rounding.power2RoundHigh(r);
            t[i] = Rounding.power2RoundLow(r);
        }
    }

    @Override
    public void highBits(MlDsaParameters p, int[] w, int[] w1) {
        for (int i = 0; i < N; i++) {
            w1[i] = Rounding.highBits(p, w[i]);
        }
    }

    @Override
    public void lowBits(MlDsaParameters p, int[] w, int[] w0) {
        for (int i = 0; i < N; i++) {
            w0[i] = Rounding.lowBits(p, w[i]);
        }
    }

    @Override
    public int markDifferences(int[] a, int[] b, int[] h) {
        int count = 0;
        for (int i = 0; i < N; i++) {
            int mark = ((a[i] - b[i]) | (b[i] - a[i])) >>> 31;
            h[i] = mark;
            count += mark;
        }
        return count;
    }

    @Override
    public void add(int[] a, int[] b) {
        for (int i = 0; i < N; i++) {
            a[i] += b[i];
        }
    }

    @Override
    public void subtract(int[] a, int[] b) {
        for (int i = 0; i < N; i++) {
            a[i] -= b[i];
        }
    }

    @Override
    public int reachesMask(int[] w, int bound) {
        int largest = bound - 1;
        int signs = 0;
        for (int i = 0; i < N; i++) {
            signs |= (largest - w[i]) | (largest + w[i]);
        }
        return signs >> 31;
    }
}
