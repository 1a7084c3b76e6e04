package org.qsvpn.pqc.internal.falcon;

import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.ROL;
import static jdk.incubator.vector.VectorOperators.XOR;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/** The kernel on the Vector API, at any width from 128 to 512 bits. Runs shorter than a vector go to the scalar twin. */
final class VectorFalconKernel implements FalconKernel {
    private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Integer> BLOCKS = INTS.length() > CHACHA_BLOCKS ? IntVector.SPECIES_256 : INTS;
    private static final int LANES = INTS.length();
    private static final ScalarFalconKernel SCALAR = new ScalarFalconKernel();

    /** By log2(half), the layers whose pairs lie within one vector. */
    private static final NarrowLayer[] NARROW = new NarrowLayer[Integer.numberOfTrailingZeros(LANES)];

    static {
        for (int i = 0; i < NARROW.length; i++) {
            NARROW[i] = new NarrowLayer(1 << i);
        }
    }

    private VectorFalconKernel() {}

    static FalconKernel create() {
        return new VectorFalconKernel();
    }

    @Override
    public void ntt(int[] a) {
        for (int half = a.length / 2; half >= LANES; half /= 2) {
            forwardLayer(a, half);
        }
        for (int i = NARROW.length - 1; i >= 0; i--) {
            NARROW[i].apply(a, NARROW[i].forward);
        }
        reduce(a);
    }

    @Override
    public void inverseNttOfProduct(int[] aHat, int[] bHat) {
        multiply(aHat, bHat);
        for (NarrowLayer layer : NARROW) {
            layer.apply(aHat, layer.inverse);
        }
        for (int half = LANES; half < aHat.length; half *= 2) {
            inverseLayer(aHat, half);
        }
        untwist(aHat);
    }

    /** One flat loop over the pairs, as C2 spends more on entering a short inner loop than in it. */
    private static void forwardLayer(int[] a, int half) {
        int shift = Integer.numberOfTrailingZeros(half);
        for (int pair = 0; pair < a.length / 2; pair += LANES) {
            int low = pair + (pair & -half);
            int zeta = NttRoots.FORWARD[(a.length / 2 + pair) >> shift];
            IntVector x = IntVector.fromArray(INTS, a, low);
            IntVector product =
                    montgomery(IntVector.fromArray(INTS, a, low + half).mul(zeta));
            x.add(product).intoArray(a, low);
            x.sub(product).intoArray(a, low + half);
        }
    }

    private static void inverseLayer(int[] a, int half) {
        for (int pair = 0; pair < a.length / 2; pair += LANES) {
            int low = pair + (pair & -half);
            IntVector zetas = IntVector.fromArray(INTS, NttRoots.INVERSE, half + (pair & (half - 1)));
            IntVector x = IntVector.fromArray(INTS, a, low);
            IntVector product =
                    montgomery(IntVector.fromArray(INTS, a, low + half).mul(zetas));
            x.add(product).intoArray(a, low);
            x.sub(product).intoArray(a, low + half);
        }
    }

    private static void multiply(int[] a, int[] packed) {
        int half = a.length / 2;
        for (int j = 0; j < half; j += LANES) {
            IntVector pairs = IntVector.fromArray(INTS, packed, j);
            IntVector low = pairs.lanewise(LSHL, 16).lanewise(ASHR, 16);
            montgomery(IntVector.fromArray(INTS, a, j).mul(low)).intoArray(a, j);
            montgomery(IntVector.fromArray(INTS, a, half + j).mul(pairs.lanewise(ASHR, 16)))
                    .intoArray(a, half + j);
        }
    }

    private static void untwist(int[] a) {
        for (int j = 0; j < a.length; j += LANES) {
            IntVector factors = IntVector.fromArray(INTS, NttRoots.UNTWIST, a.length + j);
            montgomery(IntVector.fromArray(INTS, a, j).mul(factors)).intoArray(a, j);
        }
    }

    private static void reduce(int[] a) {
        for (int j = 0; j < a.length; j += LANES) {
            montgomery(IntVector.fromArray(INTS, a, j).mul(ModQ.R)).intoArray(a, j);
        }
    }

    /** {@link ModQ#montgomery} in each lane. */
    private static IntVector montgomery(IntVector p) {
        return p.sub(p.mul(ModQ.Q_INVERSE_HIGH).lanewise(ASHR, 16).mul(ModQ.Q)).lanewise(ASHR, 16);
    }

    @Override
    public void splitFft(ComplexArray a, int from, int to, int half) {
        if (half < DOUBLES.length()) {
            SCALAR.splitFft(a, from, to, half);
        } else {
            split(a.re, a.im, from, to, half);
        }
    }

    private static void split(double[] re, double[] im, int from, int to, int half) {
        for (int j = 0; j < half; j += DOUBLES.length()) {
            DoubleVector xRe = DoubleVector.fromArray(DOUBLES, re, from + j);
            DoubleVector xIm = DoubleVector.fromArray(DOUBLES, im, from + j);
            DoubleVector yRe = DoubleVector.fromArray(DOUBLES, re, from + half + j);
            DoubleVector yIm = DoubleVector.fromArray(DOUBLES, im, from + half + j);
            DoubleVector zetaRe = DoubleVector.fromArray(DOUBLES, FftRoots.RE, half + j);
            DoubleVector zetaIm = DoubleVector.fromArray(DOUBLES, FftRoots.IM, half + j);
            DoubleVector gapRe = xRe.sub(yRe);
            DoubleVector gapIm = xIm.sub(yIm);
            xRe.add(yRe).mul(0.5).intoArray(re, to + j);
            xIm.add(yIm).mul(0.5).intoArray(im, to + j);
            gapRe.mul(zetaRe).add(gapIm.mul(zetaIm)).mul(0.5).intoArray(re, to + half + j);
            gapIm.mul(zetaRe).sub(gapRe.mul(zetaIm)).mul(0.5).intoArray(im, to + half + j);
        }
    }

    @Override
    public void mergeFft(ComplexArray a, int from, int to, int half) {
        if (half < DOUBLES.length()) {
            SCALAR.mergeFft(a, from, to, half);
        } else {
            merge(a.re, a.im, from, to, half);
        }
    }

    private static void merge(double[] re, double[] im, int from, int to, int half) {
        for (int j = 0; j < half; j += DOUBLES.length()) {
            DoubleVector evenRe = DoubleVector.fromArray(DOUBLES, re, from + j);
            DoubleVector evenIm = DoubleVector.fromArray(DOUBLES, im, from + j);
            DoubleVector oddRe = DoubleVector.fromArray(DOUBLES, re, from + half + j);
            DoubleVector oddIm = DoubleVector.fromArray(DOUBLES, im, from + half + j);
            DoubleVector zetaRe = DoubleVector.fromArray(DOUBLES, FftRoots.RE, half + j);
            DoubleVector zetaIm = DoubleVector.fromArray(DOUBLES, FftRoots.IM, half + j);
            DoubleVector productRe = oddRe.mul(zetaRe).sub(oddIm.mul(zetaIm));
            DoubleVector productIm = oddRe.mul(zetaIm).add(oddIm.mul(zetaRe));
            evenRe.add(productRe).intoArray(re, to + j);
            evenIm.add(productIm).intoArray(im, to + j);
            evenRe.sub(productRe).intoArray(re, to + half + j);
            evenIm.sub(productIm).intoArray(im, to + half + j);
        }
    }

    @Override
    public void moveTarget(ComplexArray t, int size, ComplexArray tree, int node) {
        if (size < DOUBLES.length()) {
            SCALAR.moveTarget(t, size, tree, node);
        } else {
            move(t.re, t.im, size, tree, node);
        }
    }

    private static void move(double[] re, double[] im, int size, ComplexArray tree, int node) {
        for (int j = 0; j < size; j += DOUBLES.length()) {
            DoubleVector zRe = DoubleVector.fromArray(DOUBLES, re, size + j);
            DoubleVector zIm = DoubleVector.fromArray(DOUBLES, im, size + j);
            DoubleVector errorRe =
                    DoubleVector.fromArray(DOUBLES, re, 3 * size + j).sub(zRe);
            DoubleVector errorIm =
                    DoubleVector.fromArray(DOUBLES, im, 3 * size + j).sub(zIm);
            DoubleVector lRe = DoubleVector.fromArray(DOUBLES, tree.re, node + j);
            DoubleVector lIm = DoubleVector.fromArray(DOUBLES, tree.im, node + j);
            DoubleVector stepRe = errorRe.mul(lRe).sub(errorIm.mul(lIm));
            DoubleVector stepIm = errorRe.mul(lIm).add(errorIm.mul(lRe));
            DoubleVector.fromArray(DOUBLES, re, 2 * size + j).add(stepRe).intoArray(re, 2 * size + j);
            DoubleVector.fromArray(DOUBLES, im, 2 * size + j).add(stepIm).intoArray(im, 2 * size + j);
            zRe.intoArray(re, 3 * size + j);
            zIm.intoArray(im, 3 * size + j);
        }
    }

    @Override
    public void chaCha20(int[] input, int[] output) {
        System.arraycopy(input, 0, output, 0, input.length);
        for (int round = 0; round < 20; round++) {
            chaChaRound(output, round & 1);
        }
        for (int i = 0; i < input.length; i += LANES) {
            IntVector.fromArray(INTS, output, i)
                    .add(IntVector.fromArray(INTS, input, i))
                    .intoArray(output, i);
        }
    }

    /** Four quarter rounds (RFC 8439, 2.1) of every block: on columns for slant 0, and on diagonals for slant 1. */
    private static void chaChaRound(int[] words, int slant) {
        int row = 4 * CHACHA_BLOCKS;
        for (int atA = 0; atA < row; atA += BLOCKS.length()) {
            int atB = row + ((atA + slant * CHACHA_BLOCKS) & (row - 1));
            int atC = 2 * row + ((atA + 2 * slant * CHACHA_BLOCKS) & (row - 1));
            int atD = 3 * row + ((atA + 3 * slant * CHACHA_BLOCKS) & (row - 1));
            IntVector b = IntVector.fromArray(BLOCKS, words, atB);
            IntVector a = IntVector.fromArray(BLOCKS, words, atA).add(b);
            IntVector d =
                    IntVector.fromArray(BLOCKS, words, atD).lanewise(XOR, a).lanewise(ROL, 16);
            IntVector c = IntVector.fromArray(BLOCKS, words, atC).add(d);
            b = b.lanewise(XOR, c).lanewise(ROL, 12);
            a = a.add(b);
            d = d.lanewise(XOR, a).lanewise(ROL, 8);
            c = c.add(d);
            a.intoArray(words, atA);
            b.lanewise(XOR, c).lanewise(ROL, 7).intoArray(words, atB);
            c.intoArray(words, atC);
            d.intoArray(words, atD);
        }
    }

    /** An NTT layer in which each lane computes x + y zeta for its own pair, with zeta negated in the higher lane. */
    private static final class NarrowLayer {
        /** The signed root of position j of n is at n + j. */
        final int[] forward = new int[NttRoots.UNTWIST.length];

        final int[] inverse = new int[NttRoots.UNTWIST.length];
        private final int[] lowLanes = new int[LANES];
        private final int[] highLanes = new int[LANES];

        NarrowLayer(int half) {
            for (int i = 0; i < forward.length; i++) {
                int sign = (i & half) == 0 ? 1 : -1;
                forward[i] = sign * NttRoots.FORWARD[i / (2 * half)];
                inverse[i] = sign * NttRoots.INVERSE[half + i % half];
            }
            for (int lane = 0; lane < LANES; lane++) {
                lowLanes[lane] = lane & ~half;
                highLanes[lane] = lane | half;
            }
        }

        void apply(int[] a, int[] zetas) {
            VectorShuffle<Integer> low = IntVector.fromArray(INTS, lowLanes, 0).toShuffle();
            VectorShuffle<Integer> high =
                    IntVector.fromArray(INTS, highLanes, 0).toShuffle();
            for (int j = 0; j < a.length; j += LANES) {
                IntVector pairs = IntVector.fromArray(INTS, a, j);
                IntVector product =
                        montgomery(pairs.rearrange(high).mul(IntVector.fromArray(INTS, zetas, a.length + j)));
                pairs.rearrange(low).add(product).intoArray(a, j);
            }
        }
    }
}
