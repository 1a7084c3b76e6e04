package org.qsvpn.pqc.internal.falcon;

import static org.qsvpn.pqc.internal.falcon.ModQ.montgomery;

/** The kernel in plain Java. */
final class ScalarFalconKernel implements FalconKernel {
    @Override
    public void ntt(int[] a) {
        int root = 1;
        for (int half = a.length / 2; half > 0; half /= 2) {
            for (int block = 0; block < a.length; block += 2 * half) {
                int zeta = NttRoots.FORWARD[root++];
                for (int j = block; j < block + half; j++) {
                    butterfly(a, j, j + half, zeta);
                }
            }
        }
        for (int j = 0; j < a.length; j++) {
            a[j] = montgomery(a[j] * ModQ.R);
        }
    }

    @Override
    public void inverseNttOfProduct(int[] aHat, int[] bHat) {
        int n = aHat.length;
        for (int j = 0; j < n / 2; j++) {
            aHat[j] = montgomery(aHat[j] * (short) bHat[j]);
            aHat[n / 2 + j] = montgomery(aHat[n / 2 + j] * (bHat[j] >> 16));
        }
        for (int half = 1; half < n; half *= 2) {
            for (int block = 0; block < n; block += 2 * half) {
                for (int j = 0; j < half; j++) {
                    butterfly(aHat, block + j, block + j + half, NttRoots.INVERSE[half + j]);
                }
            }
        }
        for (int j = 0; j < n; j++) {
            aHat[j] = montgomery(aHat[j] * NttRoots.UNTWIST[n + j]);
        }
    }

    private static void butterfly(int[] a, int low, int high, int zeta) {
        int x = a[low];
        int product = montgomery(a[high] * zeta);
        a[low] = x + product;
        a[high] = x - product;
    }

    @Override
    public void splitFft(ComplexArray a, int from, int to, int half) {
        double[] re = a.re;
        double[] im = a.im;
        for (int j = 0; j < half; j++) {
            double xRe = re[from + j];
            double xIm = im[from + j];
            double yRe = re[from + half + j];
            double yIm = im[from + half + j];
            double zetaRe = FftRoots.RE[half + j];
            double zetaIm = FftRoots.IM[half + j];
            re[to + j] = (xRe + yRe) * 0.5;
            im[to + j] = (xIm + yIm) * 0.5;
            re[to + half + j] = ((xRe - yRe) * zetaRe + (xIm - yIm) * zetaIm) * 0.5;
            im[to + half + j] = ((xIm - yIm) * zetaRe - (xRe - yRe) * zetaIm) * 0.5;
        }
    }

    @Override
    public void mergeFft(ComplexArray a, int from, int to, int half) {
        double[] re = a.re;
        double[] im = a.im;
        for (int j = 0; j < half; j++) {
            double evenRe = re[from + j];
            double evenIm = im[from + j];
            double oddRe = re[from + half + j];
            double oddIm = im[from + half + j];
            double zetaRe = FftRoots.RE[half + j];
            double zetaIm = FftRoots.IM[half + j];
            double productRe = oddRe * zetaRe - oddIm * zetaIm;
            double productIm = oddRe * zetaIm + oddIm * zetaRe;
            re[to + j] = evenRe + productRe;
            im[to + j] = evenIm + productIm;
            re[to + half + j] = evenRe - productRe;
            im[to + half + j] = evenIm - productIm;
        }
    }

    @Override
    public void moveTarget(ComplexArray t, int size, ComplexArray tree, int node) {
        double[] re = t.re;
        double[] im = t.im;
        for (int j = 0; j < size; j++) {
            double zRe = re[size + j];
            double zIm = im[size + j];
            double errorRe = re[3 * size + j] - zRe;
            double errorIm = im[3 * size + j] - zIm;
            double lRe = tree.re[node + j];
            double lIm = tree.im[node + j];
            re[2 * size + j] += errorRe * lRe - errorIm * lIm;
            im[2 * size + j] += errorRe * lIm + errorIm * lRe;
            re[3 * size + j] = zRe;
            im[3 * size + j] = zIm;
        }
    }

    @Override
    public void chaCha20(int[] input, int[] output) {
        System.arraycopy(input, 0, output, 0, input.length);
        for (int round = 0; round < 20; round += 2) {
            for (int block = 0; block < CHACHA_BLOCKS; block++) {
                quarterRound(output, block, 0, 4, 8, 12);
                quarterRound(output, block, 1, 5, 9, 13);
                quarterRound(output, block, 2, 6, 10, 14);
                quarterRound(output, block, 3, 7, 11, 15);
            }
            for (int block = 0; block < CHACHA_BLOCKS; block++) {
                quarterRound(output, block, 0, 5, 10, 15);
                quarterRound(output, block, 1, 6, 11, 12);
                quarterRound(output, block, 2, 7, 8, 13);
                quarterRound(output, block, 3, 4, 9, 14);
            }
        }
        for (int i = 0; i < input.length; i++) {
            output[i] += input[i];
        }
    }

    /** RFC 8439, 2.1. */
    private static void quarterRound(int[] words, int block, int wordA, int wordB, int wordC, int wordD) {
        int b = words[CHACHA_BLOCKS * wordB + block];
        int a = words[CHACHA_BLOCKS * wordA + block] + b;
        int d = Integer.rotateLeft(words[CHACHA_BLOCKS * wordD + block] ^ a, 16);
        int c = words[CHACHA_BLOCKS * wordC + block] + d;
        b = Integer.rotateLeft(b ^ c, 12);
        a += b;
        d = Integer.rotateLeft(d ^ a, 8);
        c += d;
        words[CHACHA_BLOCKS * wordA + block] = a;
        words[CHACHA_BLOCKS * wordB + block] = Integer.rotateLeft(b ^ c, 7);
        words[CHACHA_BLOCKS * wordC + block] = c;
        words[CHACHA_BLOCKS * wordD + block] = d;
    }
}
