package org.qsvpn.pqc.internal.mldsa;

import static jdk.incubator.vector.VectorOperators.I2D;
import static jdk.incubator.vector.VectorOperators.L2I;
import static org.qsvpn.pqc.internal.mldsa.Field.N;
import static org.qsvpn.pqc.internal.mldsa.Field.Q;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/**
 * The transforms in double lanes, as the Vector API cannot give the high half of an integer product. Every value is an
 * integer below 2^52, so every sum and product is exact, and none is subnormal, which is what would make time vary.
 *
 * <p>A layer whose butterflies span whole vectors broadcasts its zeta. In the others both ends of a butterfly are in one
 * vector, which is multiplied by a table of ones and zetas and combined with itself, the ends swapped.
 */
final class VectorNtt {
    private static final VectorSpecies<Double> DOUBLES =
            DoubleVector.SPECIES_PREFERRED.length() > 8 ? DoubleVector.SPECIES_512 : DoubleVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Integer> INTS =
            VectorSpecies.of(int.class, VectorShape.forBitSize(DOUBLES.vectorBitSize() / 2));
    private static final int LANES = DOUBLES.length();

    /** Adding this rounds to an integer, and leaves it, in two's complement, in the low bits. */
    private static final DoubleVector ROUNDER = DoubleVector.broadcast(DOUBLES, 0x1.8p52);

    private static final DoubleVector RECIPROCAL_Q = DoubleVector.broadcast(DOUBLES, 1.0 / Q);
    private static final DoubleVector MINUS_Q = DoubleVector.broadcast(DOUBLES, -Q);

    private static final double[] ZETAS = new double[N];

    static {
        int[] zetas = Field.zetas();
        for (int m = 0; m < N; m++) {
            ZETAS[m] = zetas[m];
        }
    }

    // The layers inside a vector, by their len. Those with len >= LANES are not used.
    private static final VectorShuffle<Double> SWAP_1 = swap(1);
    private static final VectorShuffle<Double> SWAP_2 = swap(2);
    private static final VectorShuffle<Double> SWAP_4 = swap(4);
    private static final VectorShuffle<Integer> SWAP_HALVES =
            VectorShuffle.fromValues(IntVector.SPECIES_128, 2, 3, 0, 1);
    private static final DoubleVector SIGNS_1 = signs(1);
    private static final DoubleVector SIGNS_2 = signs(2);
    private static final DoubleVector SIGNS_4 = signs(4);
    private static final double[] FORWARD_1 = forwardFactors(1);
    private static final double[] FORWARD_2 = forwardFactors(2);
    private static final double[] FORWARD_4 = forwardFactors(4);
    private static final double[] INVERSE_1 = inverseFactors(1, Field.N_INVERSE);
    private static final double[] INVERSE_2 = inverseFactors(2, 1);
    private static final double[] INVERSE_4 = inverseFactors(4, 1);

    private static final Pass[] FORWARD = {
        Pass.FORWARD_128, Pass.FORWARD_64_TO_8, Pass.FORWARD_4_TO_LANES, Pass.FORWARD_INSIDE_VECTORS
    };
    private static final Pass[] INVERSE = {
        Pass.INVERSE_INSIDE_VECTORS, Pass.INVERSE_LANES_TO_4, Pass.INVERSE_8_TO_64, Pass.INVERSE_128
    };

    private VectorNtt() {}

    /** Values grow by q/2 a layer, so products stay below 5q^2/2. The last layer adds two centred values. */
    static void ntt(int[] w, int[] wHat, double[] scratch) {
        run(FORWARD, w, scratch, wHat);
    }

    /** The layers inside vectors leave centred values, and at most 7 more double them: products stay below 32q^2. */
    static void innerProduct(int[][] aHat, int[][] bHat, int[] w, double[] scratch) {
        sumOfProducts(aHat, bHat, scratch);
        run(INVERSE, w, scratch, w);
    }

    /** It calls no helper, so it keeps its vectors in registers wherever it is inlined. */
    private static void sumOfProducts(int[][] aHat, int[][] bHat, double[] out) {
        for (int i = 0; i < N / 2; i += LANES) {
            DoubleVector low = DoubleVector.zero(DOUBLES);
            DoubleVector high = low;
            for (int j = 0; j < aHat.length; j++) {
                Vector<Double> aLow = IntVector.fromArray(INTS, aHat[j], i).convertShape(I2D, DOUBLES, 0);
                Vector<Double> bLow = IntVector.fromArray(INTS, bHat[j], i).convertShape(I2D, DOUBLES, 0);
                Vector<Double> aHigh =
                        IntVector.fromArray(INTS, aHat[j], i + N / 2).convertShape(I2D, DOUBLES, 0);
                Vector<Double> bHigh =
                        IntVector.fromArray(INTS, bHat[j], i + N / 2).convertShape(I2D, DOUBLES, 0);
                low = ((DoubleVector) aLow).fma(bLow, low);
                high = ((DoubleVector) aHigh).fma(bHigh, high);
            }
            low.intoArray(out, i);
            high.intoArray(out, i + N / 2);
        }
    }

    /**
     * All passes share this one call site, which C2 therefore never inlines through. A pass inlined into a large caller
     * would use up the inlining budget, and a helper that is then left as a call moves its vectors to the heap.
     */
    private static void run(Pass[] passes, int[] in, double[] w, int[] out) {
        for (Pass pass : passes) {
            pass.run(in, w, out);
        }
    }

    /** Loops over the polynomial, named for the len of their layers. They work in w; only the outermost use in and out. */
    private enum Pass {
        FORWARD_128 {
            @Override
            void run(int[] in, double[] w, int[] out) {
                for (int j = 0; j < N / 2; j += LANES) {
                    DoubleVector a = load(in, j);
                    DoubleVector b = reduce(load(in, j + N / 2).mul(ZETAS[1]));
                    a.add(b).intoArray(w, j);
                    a.sub(b).intoArray(w, j + N / 2);
                }
            }
        },
        FORWARD_64_TO_8 {
            @Override
            void run(int[] in, double[] w, int[] out) {
                for (int len = 32; len >= 8; len >>= 2) {
                    int shift = Integer.numberOfTrailingZeros(len);
                    for (int i = 0; i < N / 4; i += LANES) {
                        int m = (N / 4 + i) >> shift;
                        int j = i + 3 * (i & -len);
                        DoubleVector outer = DoubleVector.broadcast(DOUBLES, ZETAS[m]);
                        DoubleVector a = load(w, j);
                        DoubleVector b = load(w, j + len);
                        DoubleVector c = reduce(load(w, j + 2 * len).mul(outer));
                        DoubleVector d = reduce(load(w, j + 3 * len).mul(outer));
                        DoubleVector sum = reduce(b.add(d).mul(ZETAS[2 * m]));
                        DoubleVector difference = reduce(b.sub(d).mul(ZETAS[2 * m + 1]));
                        DoubleVector lower = a.add(c);
                        DoubleVector upper = a.sub(c);
                        lower.add(sum).intoArray(w, j);
                        lower.sub(sum).intoArray(w, j + len);
                        upper.add(difference).intoArray(w, j + 2 * len);
                        upper.sub(difference).intoArray(w, j + 3 * len);
                    }
                }
            }
        },
        FORWARD_4_TO_LANES {
            @Override
            void run(int[] in, double[] w, int[] out) {
                for (int len = 4; len >= LANES; len >>= 1) {
                    int shift = Integer.numberOfTrailingZeros(len);
                    for (int i = 0; i < N / 2; i += LANES) {
                        int j = i + (i & -len);
                        DoubleVector a = load(w, j);
                        DoubleVector b = reduce(load(w, j + len).mul(ZETAS[(N / 2 + i) >> shift]));
                        a.add(b).intoArray(w, j);
                        a.sub(b).intoArray(w, j + len);
                    }
                }
            }
        },
        FORWARD_INSIDE_VECTORS {
            @Override
            void run(int[] in, double[] w, int[] out) {
                for (int j = 0; j < N; j += LANES) {
                    DoubleVector v = load(w, j);
                    if (LANES > 4) {
                        v = reduce(v.mul(load(FORWARD_4, j)));
                        v = v.fma(SIGNS_4, v.rearrange(SWAP_4));
                    }
                    if (LANES > 2) {
                        v = reduce(v.mul(load(FORWARD_2, j)));
                        v = v.fma(SIGNS_2, v.rearrange(SWAP_2));
                    }
                    v = reduce(v.mul(load(FORWARD_1, j)));
                    store(v.fma(SIGNS_1, swapNeighbours(v)), out, j);
                }
            }
        },
        INVERSE_INSIDE_VECTORS {
            @Override
            void run(int[] in, double[] w, int[] out) {
                for (int j = 0; j < N; j += LANES) {
                    DoubleVector v = reduce(load(w, j));
                    v = reduce(swapNeighbours(v).fma(SIGNS_1, v).mul(load(INVERSE_1, j)));
                    if (LANES > 2) {
                        v = reduce(v.rearrange(SWAP_2).fma(SIGNS_2, v).mul(load(INVERSE_2, j)));
                    }
                    if (LANES > 4) {
                        v = reduce(v.rearrange(SWAP_4).fma(SIGNS_4, v).mul(load(INVERSE_4, j)));
                    }
                    v.intoArray(w, j);
                }
            }
        },
        INVERSE_LANES_TO_4 {
            @Override
            void run(int[] in, double[] w, int[] out) {
                for (int len = LANES; len <= 4; len <<= 1) {
                    int shift = Integer.numberOfTrailingZeros(len);
                    for (int i = 0; i < N / 2; i += LANES) {
                        int j = i + (i & -len);
                        DoubleVector a = load(w, j);
                        DoubleVector b = load(w, j + len);
                        a.add(b).intoArray(w, j);
                        reduce(b.sub(a).mul(ZETAS[(N - 1 - i) >> shift])).intoArray(w, j + len);
                    }
                }
            }
        },
        INVERSE_8_TO_64 {
            @Override
            void run(int[] in, double[] w, int[] out) {
                for (int len = 8; len <= 32; len <<= 2) {
                    int shift = Integer.numberOfTrailingZeros(len);
                    for (int i = 0; i < N / 4; i += LANES) {
                        int m = (N / 2 - 1 - i) >> shift;
                        int j = i + 3 * (i & -len);
                        DoubleVector w0 = load(w, j);
                        DoubleVector w1 = load(w, j + len);
                        DoubleVector w2 = load(w, j + 2 * len);
                        DoubleVector w3 = load(w, j + 3 * len);
                        DoubleVector b = reduce(w1.sub(w0).mul(ZETAS[2 * m + 1]));
                        DoubleVector d = reduce(w3.sub(w2).mul(ZETAS[2 * m]));
                        DoubleVector outer = DoubleVector.broadcast(DOUBLES, ZETAS[m]);
                        DoubleVector a = w0.add(w1);
                        DoubleVector c = w2.add(w3);
                        DoubleVector third = reduce(c.sub(a).mul(outer));
                        DoubleVector fourth = reduce(d.sub(b).mul(outer));
                        a.add(c).intoArray(w, j);
                        b.add(d).intoArray(w, j + len);
                        third.intoArray(w, j + 2 * len);
                        fourth.intoArray(w, j + 3 * len);
                    }
                }
            }
        },
        INVERSE_128 {
            @Override
            void run(int[] in, double[] w, int[] out) {
                for (int j = 0; j < N / 2; j += LANES) {
                    DoubleVector a = load(w, j);
                    DoubleVector b = load(w, j + N / 2);
                    store(reduce(a.add(b)), out, j);
                    store(reduce(b.sub(a).mul(ZETAS[1])), out, j + N / 2);
                }
            }
        };

        abstract void run(int[] in, double[] w, int[] out);
    }

    /**
     * Returns the centred x, for |x| &lt; 2^52. The rounded reciprocal moves x / q by less than 1 / 2q, and x / q is at
     * least that far from a half, so the nearest integer is found.
     */
    private static DoubleVector reduce(DoubleVector x) {
        return x.fma(RECIPROCAL_Q, ROUNDER).sub(ROUNDER).fma(MINUS_Q, x);
    }

    /** On x86, C2 cannot shuffle two doubles, but it can shuffle the four ints that they are made of. */
    private static DoubleVector swapNeighbours(DoubleVector v) {
        return LANES == 2 ? v.reinterpretAsInts().rearrange(SWAP_HALVES).reinterpretAsDoubles() : v.rearrange(SWAP_1);
    }

    private static DoubleVector load(double[] array, int index) {
        return DoubleVector.fromArray(DOUBLES, array, index);
    }

    private static DoubleVector load(int[] array, int index) {
        return (DoubleVector) IntVector.fromArray(INTS, array, index).convertShape(I2D, DOUBLES, 0);
    }

    /** Avoids the cast from double to int, which tests each lane for overflow. */
    private static void store(DoubleVector v, int[] array, int index) {
        ((IntVector) v.add(ROUNDER).reinterpretAsLongs().convertShape(L2I, INTS, 0)).intoArray(array, index);
    }

    private static VectorShuffle<Double> swap(int len) {
        int[] sources = new int[LANES];
        for (int lane = 0; lane < LANES; lane++) {
            sources[lane] = (lane ^ len) % LANES;
        }
        return VectorShuffle.fromArray(DOUBLES, sources, 0);
    }

    private static DoubleVector signs(int len) {
        double[] signs = new double[LANES];
        for (int lane = 0; lane < LANES; lane++) {
            signs[lane] = (lane & len) == 0 ? 1 : -1;
        }
        return DoubleVector.fromArray(DOUBLES, signs, 0);
    }

    private static double[] forwardFactors(int len) {
        double[] factors = new double[N];
        for (int j = 0; j < N; j++) {
            factors[j] = (j & len) == 0 ? 1 : ZETAS[(N + j) / (2 * len)];
        }
        return factors;
    }

    /** Every lane is multiplied, so one such layer can also do the final division by 256. */
    private static double[] inverseFactors(int len, long scale) {
        double[] factors = new double[N];
        for (int j = 0; j < N; j++) {
            long factor = (j & len) == 0 ? 1 : (long) ZETAS[(2 * N - 1 - j) / (2 * len)];
            factors[j] = Field.centreVartime(factor * scale);
        }
        return factors;
    }
}
