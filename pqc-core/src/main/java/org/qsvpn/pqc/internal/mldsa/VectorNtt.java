package org.qsvpn.pqc.internal.mldsa;

import static org.qsvpn.pqc.internal.mldsa.Field.N;
import static org.qsvpn.pqc.internal.mldsa.Field.Q;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/**
 * The transforms in double lanes, as the Vector API cannot give the high half of an integer product. Every value is an
 * integer below 2^52, so every sum and product is exact, and none is subnormal, which is what would make time vary.
 *
 * <p>A layer whose butterflies span whole vectors broadcasts its zeta. In the others both ends of a butterfly are in one
 * vector, which is multiplied by a table of ones and zetas and combined with itself, the ends swapped.
 *
 * <p>Each pass is a method of its own, small enough for C2 to inline all of it and keep the vectors in registers.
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
    private static final DoubleVector SIGNS_1 = signs(1);
    private static final DoubleVector SIGNS_2 = signs(2);
    private static final DoubleVector SIGNS_4 = signs(4);
    private static final double[] FORWARD_1 = forwardFactors(1);
    private static final double[] FORWARD_2 = forwardFactors(2);
    private static final double[] FORWARD_4 = forwardFactors(4);
    private static final double[] INVERSE_1 = inverseFactors(1, Field.N_INVERSE);
    private static final double[] INVERSE_2 = inverseFactors(2, 1);
    private static final double[] INVERSE_4 = inverseFactors(4, 1);

    private VectorNtt() {}

    /** Values grow by q/2 a layer, so products stay below 5q^2/2. The last layer adds two centred values. */
    static void ntt(int[] w, int[] wHat, double[] scratch) {
        forwardLayers128And64(w, scratch);
        forwardLayers32And16(scratch);
        for (int len = 8; len >= LANES; len >>= 1) {
            forwardLayer(scratch, len);
        }
        forwardLayersInsideVectors(scratch, wHat);
    }

    /** The layers inside vectors leave centred values, and at most 7 more double them: products stay below 32q^2. */
    static void innerProduct(int[][] aHat, int[][] bHat, int[] w, double[] scratch) {
        sumOfProducts(aHat, bHat, scratch);
        inverseLayersInsideVectors(scratch);
        for (int len = LANES; len <= 8; len <<= 1) {
            inverseLayer(scratch, len);
        }
        inverseLayers16And32(scratch);
        inverseLayers64And128(scratch, w);
    }

    private static void forwardLayers128And64(int[] w, double[] out) {
        for (int j = 0; j < 64; j += LANES) {
            DoubleVector a = load(w, j);
            DoubleVector b = load(w, j + 64);
            DoubleVector c = reduce(load(w, j + 128).mul(ZETAS[1]));
            DoubleVector d = reduce(load(w, j + 192).mul(ZETAS[1]));
            DoubleVector sum = reduce(b.add(d).mul(ZETAS[2]));
            DoubleVector difference = reduce(b.sub(d).mul(ZETAS[3]));
            DoubleVector upper = a.sub(c);
            DoubleVector lower = a.add(c);
            lower.add(sum).intoArray(out, j);
            lower.sub(sum).intoArray(out, j + 64);
            upper.add(difference).intoArray(out, j + 128);
            upper.sub(difference).intoArray(out, j + 192);
        }
    }

    private static void forwardLayers32And16(double[] w) {
        for (int i = 0; i < 64; i += LANES) {
            int m = 4 + (i >> 4);
            int j = i + 3 * (i & -16);
            DoubleVector a = load(w, j);
            DoubleVector b = load(w, j + 16);
            DoubleVector c = reduce(load(w, j + 32).mul(ZETAS[m]));
            DoubleVector d = reduce(load(w, j + 48).mul(ZETAS[m]));
            DoubleVector sum = reduce(b.add(d).mul(ZETAS[2 * m]));
            DoubleVector difference = reduce(b.sub(d).mul(ZETAS[2 * m + 1]));
            DoubleVector upper = a.sub(c);
            DoubleVector lower = a.add(c);
            lower.add(sum).intoArray(w, j);
            lower.sub(sum).intoArray(w, j + 16);
            upper.add(difference).intoArray(w, j + 32);
            upper.sub(difference).intoArray(w, j + 48);
        }
    }

    private static void forwardLayer(double[] w, int len) {
        int shift = Integer.numberOfTrailingZeros(len);
        for (int i = 0; i < N / 2; i += LANES) {
            int j = i + (i & -len);
            DoubleVector a = load(w, j);
            DoubleVector b = reduce(load(w, j + len).mul(ZETAS[(N / 2 + i) >> shift]));
            a.add(b).intoArray(w, j);
            a.sub(b).intoArray(w, j + len);
        }
    }

    private static void forwardLayersInsideVectors(double[] w, int[] wHat) {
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
            store(v.fma(SIGNS_1, v.rearrange(SWAP_1)), wHat, j);
        }
    }

    private static void sumOfProducts(int[][] aHat, int[][] bHat, double[] out) {
        for (int i = 0; i < N; i += 4 * LANES) {
            DoubleVector sum0 = DoubleVector.zero(DOUBLES);
            DoubleVector sum1 = sum0;
            DoubleVector sum2 = sum0;
            DoubleVector sum3 = sum0;
            for (int j = 0; j < aHat.length; j++) {
                int[] a = aHat[j];
                int[] b = bHat[j];
                sum0 = load(a, i).fma(load(b, i), sum0);
                sum1 = load(a, i + LANES).fma(load(b, i + LANES), sum1);
                sum2 = load(a, i + 2 * LANES).fma(load(b, i + 2 * LANES), sum2);
                sum3 = load(a, i + 3 * LANES).fma(load(b, i + 3 * LANES), sum3);
            }
            reduce(sum0).intoArray(out, i);
            reduce(sum1).intoArray(out, i + LANES);
            reduce(sum2).intoArray(out, i + 2 * LANES);
            reduce(sum3).intoArray(out, i + 3 * LANES);
        }
    }

    private static void inverseLayersInsideVectors(double[] w) {
        for (int j = 0; j < N; j += LANES) {
            DoubleVector v = load(w, j);
            v = reduce(v.rearrange(SWAP_1).fma(SIGNS_1, v).mul(load(INVERSE_1, j)));
            if (LANES > 2) {
                v = reduce(v.rearrange(SWAP_2).fma(SIGNS_2, v).mul(load(INVERSE_2, j)));
            }
            if (LANES > 4) {
                v = reduce(v.rearrange(SWAP_4).fma(SIGNS_4, v).mul(load(INVERSE_4, j)));
            }
            v.intoArray(w, j);
        }
    }

    private static void inverseLayer(double[] w, int len) {
        int shift = Integer.numberOfTrailingZeros(len);
        for (int i = 0; i < N / 2; i += LANES) {
            int j = i + (i & -len);
            DoubleVector a = load(w, j);
            DoubleVector b = load(w, j + len);
            a.add(b).intoArray(w, j);
            reduce(b.sub(a).mul(ZETAS[(N - 1 - i) >> shift])).intoArray(w, j + len);
        }
    }

    private static void inverseLayers16And32(double[] w) {
        for (int i = 0; i < 64; i += LANES) {
            int m = 7 - (i >> 4);
            int j = i + 3 * (i & -16);
            DoubleVector w0 = load(w, j);
            DoubleVector w1 = load(w, j + 16);
            DoubleVector w2 = load(w, j + 32);
            DoubleVector w3 = load(w, j + 48);
            DoubleVector a = w0.add(w1);
            DoubleVector b = reduce(w1.sub(w0).mul(ZETAS[2 * m + 1]));
            DoubleVector c = w2.add(w3);
            DoubleVector d = reduce(w3.sub(w2).mul(ZETAS[2 * m]));
            a.add(c).intoArray(w, j);
            b.add(d).intoArray(w, j + 16);
            reduce(c.sub(a).mul(ZETAS[m])).intoArray(w, j + 32);
            reduce(d.sub(b).mul(ZETAS[m])).intoArray(w, j + 48);
        }
    }

    private static void inverseLayers64And128(double[] w, int[] out) {
        for (int j = 0; j < 64; j += LANES) {
            DoubleVector w0 = load(w, j);
            DoubleVector w1 = load(w, j + 64);
            DoubleVector w2 = load(w, j + 128);
            DoubleVector w3 = load(w, j + 192);
            DoubleVector a = w0.add(w1);
            DoubleVector b = reduce(w1.sub(w0).mul(ZETAS[3]));
            DoubleVector c = w2.add(w3);
            DoubleVector d = reduce(w3.sub(w2).mul(ZETAS[2]));
            store(reduce(a.add(c)), out, j);
            store(reduce(b.add(d)), out, j + 64);
            store(reduce(c.sub(a).mul(ZETAS[1])), out, j + 128);
            store(reduce(d.sub(b).mul(ZETAS[1])), out, j + 192);
        }
    }

    /**
     * Returns the centred x, for |x| &lt; 2^52. The rounded reciprocal moves x / q by less than 1 / 2q, and x / q is at
     * least that far from a half, so the nearest integer is found.
     */
    private static DoubleVector reduce(DoubleVector x) {
        return x.fma(RECIPROCAL_Q, ROUNDER).sub(ROUNDER).fma(MINUS_Q, x);
    }

    private static DoubleVector load(double[] array, int index) {
        return DoubleVector.fromArray(DOUBLES, array, index);
    }

    private static DoubleVector load(int[] array, int index) {
        return (DoubleVector) IntVector.fromArray(INTS, array, index).convertShape(VectorOperators.I2D, DOUBLES, 0);
    }

    /** Avoids the cast from double to int, which tests each lane for overflow. */
    private static void store(DoubleVector v, int[] array, int index) {
        ((IntVector) v.add(ROUNDER).reinterpretAsLongs().convertShape(VectorOperators.L2I, INTS, 0))
                .intoArray(array, index);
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
