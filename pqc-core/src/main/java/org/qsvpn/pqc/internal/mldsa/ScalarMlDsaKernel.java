package org.qsvpn.pqc.internal.mldsa;

import static org.qsvpn.pqc.internal.mldsa.Field.N;
import static org.qsvpn.pqc.internal.mldsa.Field.Q;
import static org.qsvpn.pqc.internal.mldsa.Field.reduce;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** The twin that runs everywhere, in integers. Its transforms do two layers in each pass over the polynomial. */
final class ScalarMlDsaKernel implements MlDsaKernel {
    private static final long[] ZETAS = new long[N];

    /** Divides by 256, and undoes the division by RADIX that reducing the products brought. */
    private static final long SCALE = Field.multiplierVartime((long) Field.N_INVERSE * Field.RADIX);

    static final int CANDIDATE_MASK = (1 << 23) - 1;

    static {
        int[] zetas = Field.zetas();
        for (int m = 0; m < N; m++) {
            ZETAS[m] = Field.multiplierVartime(zetas[m]);
        }
    }

    /** Each layer adds one centred product, so the 8 layers add less than 4q. */
    @Override
    public void ntt(int[] w, int[] wHat, Scratch scratch) {
        assert Field.withinVartime(w, Q - 1);
        System.arraycopy(w, 0, wHat, 0, N);
        forwardLayers(wHat, 1, 64);
        forwardLayers(wHat, 4, 16);
        forwardLayers(wHat, 16, 4);
        forwardLayers(wHat, 64, 1);
    }

    /** Does the layers with len = 2 step and len = step. */
    private static void forwardLayers(int[] w, int blocks, int step) {
        for (int block = 0; block < blocks; block++) {
            int m = blocks + block;
            long outer = ZETAS[m];
            long left = ZETAS[2 * m];
            long right = ZETAS[2 * m + 1];
            for (int i = 0; i < step; i++) {
                int j = 4 * step * block + i;
                int a = w[j];
                int b = w[j + step];
                int c = reduce(w[j + 2 * step] * outer);
                int d = reduce(w[j + 3 * step] * outer);
                int sum = reduce((b + d) * left);
                int difference = reduce((b - d) * right);
                w[j] = a + c + sum;
                w[j + step] = a + c - sum;
                w[j + 2 * step] = a - c + difference;
                w[j + 3 * step] = a - c - difference;
            }
        }
    }

    /** The reduced sums are centred and each layer at most doubles them, so they stay below 128q, and so 2^30. */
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
        inverseLayers(w, 64, 1);
        inverseLayers(w, 16, 4);
        inverseLayers(w, 4, 16);
        inverseLayers(w, 1, 64);
        for (int i = 0; i < N; i++) {
            w[i] = reduce(w[i] * SCALE);
        }
    }

    /** Does the layers with len = step and len = 2 step. Differences are reversed in place of negating zeta. */
    private static void inverseLayers(int[] w, int blocks, int step) {
        for (int block = 0; block < blocks; block++) {
            int m = 2 * blocks - 1 - block;
            long outer = ZETAS[m];
            long left = ZETAS[2 * m + 1];
            long right = ZETAS[2 * m];
            for (int i = 0; i < step; i++) {
                int j = 4 * step * block + i;
                int a = w[j] + w[j + step];
                int b = reduce((w[j + step] - w[j]) * left);
                int c = w[j + 2 * step] + w[j + 3 * step];
                int d = reduce((w[j + 3 * step] - w[j + 2 * step]) * right);
                w[j] = a + c;
                w[j + step] = b + d;
                w[j + 2 * step] = reduce((c - a) * outer);
                w[j + 3 * step] = reduce((d - b) * outer);
            }
        }
    }

    /** No byte overflows, so adding longs adds eight of them. */
    @Override
    public void sumWindows(byte[] table, int[] windows, int from, int to, byte[] sums) {
        ByteBuffer in = BitPacking.littleEndian(table);
        ByteBuffer out = BitPacking.littleEndian(sums);
        for (int i = 0; i < N; i += 32) {
            long sum0 = 0;
            long sum1 = 0;
            long sum2 = 0;
            long sum3 = 0;
            for (int t = from; t < to; t++) {
                int start = windows[t] + i;
                sum0 += in.getLong(start);
                sum1 += in.getLong(start + 8);
                sum2 += in.getLong(start + 16);
                sum3 += in.getLong(start + 24);
            }
            out.putLong(i, sum0);
            out.putLong(i + 8, sum1);
            out.putLong(i + 16, sum2);
            out.putLong(i + 24, sum3);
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
        ByteBuffer words = BitPacking.littleEndian(stream);
        int count = sampled;
        int position = start;
        // Four candidates in 12 bytes, which are nearly always all good.
        for (; count <= N - 4 && position <= end - 12; position += 12) {
            long first = words.getLong(position);
            long last = words.getLong(position + 4);
            count = keepIfBelowQ((int) first, aHat, count);
            count = keepIfBelowQ((int) (first >>> 24), aHat, count);
            count = keepIfBelowQ((int) (last >>> 16), aHat, count);
            count = keepIfBelowQ((int) (last >>> 40), aHat, count);
        }
        for (; count < N && position < end; position += 3) {
            count = keepIfBelowQ(words.getChar(position) | (stream[position + 2] << 16), aHat, count);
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
