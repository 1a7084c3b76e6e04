package org.qsvpn.pqc.internal.mlkem;

import static org.qsvpn.pqc.internal.mlkem.Field.N;
import static org.qsvpn.pqc.internal.mlkem.Field.ONE;
import static org.qsvpn.pqc.internal.mlkem.Field.Q;
import static org.qsvpn.pqc.internal.mlkem.Field.ZETAS;
import static org.qsvpn.pqc.internal.mlkem.Field.canonical;
import static org.qsvpn.pqc.internal.mlkem.Field.centered;
import static org.qsvpn.pqc.internal.mlkem.Field.fraction;

import org.qsvpn.pqc.internal.SecretFlow;
import org.qsvpn.pqc.internal.Sensitive;
import org.qsvpn.pqc.internal.keccak.LittleEndian;

/** The plain Java twin. The transforms do two layers a pass, in one flat loop, as short inner loops compile badly. */
@SecretFlow
final class ScalarMlKemKernel implements MlKemKernel {
    @Override
    public void ntt(@Sensitive short[] f, short[] scratch) {
        assert Field.within(f, -Q, Q);
        for (int j = 0; j < N / 2; j++) {
            int t = centered(f[j + N / 2] * ZETAS[1]);
            f[j + N / 2] = (short) (f[j] - t);
            f[j] = (short) (f[j] + t);
        }
        twoLayers(f, 5);
        twoLayers(f, 3);
        twoLayers(f, 1);
        assert Field.within(f, -NTT_BOUND, NTT_BOUND);
    }

    /** The layers whose butterflies span 2 len and then len = 2^logLen. */
    private static void twoLayers(@Sensitive short[] f, int logLen) {
        int len = 1 << logLen;
        for (int i = 0; i < N / 4; i++) {
            int j = i + 3 * (i & -len);
            int block = (N / 4 + i) >> logLen;
            int t2 = centered(f[j + 2 * len] * ZETAS[block]);
            int t3 = centered(f[j + 3 * len] * ZETAS[block]);
            int x0 = f[j] + t2;
            int x2 = f[j] - t2;
            int low = centered((f[j + len] + t3) * ZETAS[2 * block]);
            int high = centered((f[j + len] - t3) * ZETAS[2 * block + 1]);
            f[j] = (short) (x0 + low);
            f[j + len] = (short) (x0 - low);
            f[j + 2 * len] = (short) (x2 + high);
            f[j + 3 * len] = (short) (x2 - high);
        }
    }

    @Override
    public void inverseNtt(@Sensitive short[] fHat, short[] scratch) {
        assert Field.within(fHat, 0, Q - 1);
        twoInverseLayers(fHat, 1);
        twoInverseLayers(fHat, 3);
        twoInverseLayers(fHat, 5);
        for (int j = 0; j < N / 2; j++) {
            int u = fHat[j];
            int v = fHat[j + N / 2];
            fHat[j] = (short) centered((u + v) * Field.INVERSE_128);
            fHat[j + N / 2] = (short) centered((v - u) * Field.ZETA_BY_128);
        }
    }

    /** The layers whose butterflies span len = 2^logLen and then 2 len. Magnitudes up to q + 1 stay so. */
    private static void twoInverseLayers(@Sensitive short[] f, int logLen) {
        int len = 1 << logLen;
        for (int i = 0; i < N / 4; i++) {
            int j = i + 3 * (i & -len);
            int block = (N / 2 - 1 - i) >> logLen;
            int x0 = f[j] + f[j + len];
            int x1 = centered((f[j + len] - f[j]) * ZETAS[2 * block + 1]);
            int x2 = f[j + 2 * len] + f[j + 3 * len];
            int x3 = centered((f[j + 3 * len] - f[j + 2 * len]) * ZETAS[2 * block]);
            f[j] = (short) centered((x0 + x2) * ONE);
            f[j + len] = (short) (x1 + x3);
            f[j + 2 * len] = (short) centered((x2 - x0) * ZETAS[block]);
            f[j + 3 * len] = (short) centered((x3 - x1) * ZETAS[block]);
        }
    }

    @Override
    public void multiplyAccumulate(
            @Sensitive short[][] a, int first, int step, @Sensitive short[][] b, @Sensitive short[] sum) {
        for (int j = 0; j < b.length; j++) {
            multiplyAccumulate(a[first + j * step], b[j], sum);
        }
    }

    private static void multiplyAccumulate(@Sensitive short[] a, @Sensitive short[] b, @Sensitive short[] sum) {
        assert Field.within(a, 0, Q - 1) && Field.within(b, -NTT_BOUND, NTT_BOUND);
        for (int i = 0; i < N / 2; i++) {
            int a0 = a[2 * i];
            int a1 = a[2 * i + 1];
            int b0 = b[2 * i];
            int b1 = b[2 * i + 1];
            sum[2 * i] = (short) canonical(fraction(sum[2 * i] + a0 * b0 + a1 * centered(b1 * Field.GAMMAS[i])));
            sum[2 * i + 1] = (short) canonical(fraction(sum[2 * i + 1] + a0 * b1 + a1 * b0));
        }
    }

    @Override
    public void reduce(@Sensitive short[] f) {
        for (int i = 0; i < N; i++) {
            f[i] = (short) canonical(f[i] * ONE);
        }
    }

    @Override
    public void samplePolyCbd(int eta, @Sensitive byte[] bytes, int offset, short[] f) {
        if (eta == 2) {
            samplePolyCbd2(bytes, offset, f);
        } else {
            samplePolyCbd3(bytes, offset, f);
        }
    }

    private static void samplePolyCbd2(@Sensitive byte[] bytes, int offset, short[] f) {
        for (int i = 0; i < N / 8; i++) {
            int bits = LittleEndian.getInt(bytes, offset + 4 * i);
            int counts = (bits & 0x55555555) + (bits >>> 1 & 0x55555555);
            // Each nibble becomes 8 + x - y without a borrow, and flipping the 8 makes it two's complement.
            int nibbles = (((counts & 0x33333333) | 0x88888888) - (counts >>> 2 & 0x33333333)) ^ 0x88888888;
            for (int j = 0; j < 8; j++) {
                f[8 * i + j] = (short) (nibbles << (28 - 4 * j) >> 28);
            }
        }
    }

    static void samplePolyCbd3(@Sensitive byte[] bytes, int offset, short[] f) {
        for (int i = 0; i < N / 4; i++) {
            int bits = LittleEndian.getInt(bytes, offset + 3 * i);
            int counts = (bits & 0x249249) + (bits >> 1 & 0x249249) + (bits >> 2 & 0x249249);
            for (int j = 0; j < 4; j++) {
                f[4 * i + j] = (short) ((counts >> (6 * j) & 7) - (counts >> (6 * j + 3) & 7));
            }
        }
    }

    @Override
    public void compress(int d, @Sensitive short[] f) {
        for (int i = 0; i < N; i++) {
            f[i] = (short) Field.compress(d, f[i]);
        }
    }

    @Override
    public void decompress(int d, @Sensitive short[] f) {
        for (int i = 0; i < N; i++) {
            f[i] = (short) Field.decompress(d, f[i]);
        }
    }
}
