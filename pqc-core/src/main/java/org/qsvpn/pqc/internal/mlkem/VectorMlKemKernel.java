package org.qsvpn.pqc.internal.mlkem;

import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.B2I;
import static jdk.incubator.vector.VectorOperators.I2S;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.S2I;
import static org.qsvpn.pqc.internal.mlkem.Field.N;
import static org.qsvpn.pqc.internal.mlkem.Field.ONE;
import static org.qsvpn.pqc.internal.mlkem.Field.Q;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;
import org.qsvpn.pqc.internal.SecretFlow;
import org.qsvpn.pqc.internal.Sensitive;

/**
 * The Vector API twin. It stores shorts and computes in int lanes, with the formulas of {@link Field}.
 *
 * <p>The transforms have constant geometry, so they need no shuffle at any width. Every forward layer combines the
 * coefficients at i and i + 128 and writes the results at 2i and 2i + 1, which are the halves of one int lane. That
 * turns the eight bits of each index left by one. After seven layers, an eighth turn restores the order.
 */
@SecretFlow
final class VectorMlKemKernel implements MlKemKernel {
    private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
    private static final int LANES = INTS.length();
    private static final VectorSpecies<Short> PAIRS = INTS.withLanes(short.class);
    private static final VectorSpecies<Short> SHORTS =
            VectorSpecies.of(short.class, VectorShape.forBitSize(16 * LANES));

    /** No shape is under 64 bits, so at four lanes half of these bytes are ignored. */
    private static final VectorSpecies<Byte> BYTES =
            VectorSpecies.of(byte.class, VectorShape.forBitSize(Math.max(64, 8 * LANES)));

    private static final int LAYERS = 7;

    /** The factor of each layer's butterfly i. After that many turns, the low bits of i number its block. */
    private static final int[][] FORWARD = new int[LAYERS][N / 2];

    private static final int[][] INVERSE = new int[LAYERS][N / 2];

    static {
        for (int layer = 0; layer < LAYERS; layer++) {
            int blocks = 1 << layer;
            for (int i = 0; i < N / 2; i++) {
                FORWARD[layer][i] = Field.ZETAS[blocks + (i & (blocks - 1))];
                INVERSE[layer][i] = layer == 0 ? Field.ZETA_BY_128 : Field.ZETAS[2 * blocks - 1 - (i & (blocks - 1))];
            }
        }
    }

    private VectorMlKemKernel() {}

    static MlKemKernel create() {
        return new VectorMlKemKernel();
    }

    @Override
    public void ntt(@Sensitive short[] f, short[] scratch) {
        assert Field.within(f, -Q, Q);
        for (int layer = 0; layer < LAYERS - 1; layer += 2) {
            layer(f, scratch, FORWARD[layer]);
            layer(scratch, f, FORWARD[layer + 1]);
        }
        layer(f, scratch, FORWARD[LAYERS - 1]);
        turnLeft(scratch, f);
        assert Field.within(f, -NTT_BOUND, NTT_BOUND);
    }

    private static void layer(@Sensitive short[] from, short[] to, int[] zetas) {
        for (int i = 0; i < N / 2; i += LANES) {
            IntVector u = load(from, i);
            IntVector t = centered(load(from, i + N / 2).mul(IntVector.fromArray(INTS, zetas, i)));
            storePairs(u.add(t), u.sub(t), to, 2 * i);
        }
    }

    private static void turnLeft(@Sensitive short[] from, short[] to) {
        for (int i = 0; i < N / 2; i += LANES) {
            storePairs(load(from, i), load(from, i + N / 2), to, 2 * i);
        }
    }

    /** Sums double in each layer. Three layers reach 8q < 2^15, so the fourth reduces them, as the last does. */
    @Override
    public void inverseNtt(@Sensitive short[] fHat, short[] scratch) {
        assert Field.within(fHat, 0, Q - 1);
        turnRight(fHat, scratch);
        inverseLayer(scratch, fHat, INVERSE[6]);
        inverseLayer(fHat, scratch, INVERSE[5]);
        inverseLayer(scratch, fHat, INVERSE[4]);
        scalingInverseLayer(fHat, scratch, INVERSE[3], ONE);
        inverseLayer(scratch, fHat, INVERSE[2]);
        inverseLayer(fHat, scratch, INVERSE[1]);
        scalingInverseLayer(scratch, fHat, INVERSE[0], Field.INVERSE_128);
    }

    private static void turnRight(@Sensitive short[] from, short[] to) {
        for (int i = 0; i < N / 2; i += LANES) {
            IntVector pairs = loadPairs(from, 2 * i);
            store(pairs, to, i);
            store(odd(pairs), to, i + N / 2);
        }
    }

    private static void inverseLayer(@Sensitive short[] from, short[] to, int[] zetas) {
        for (int i = 0; i < N / 2; i += LANES) {
            IntVector pairs = loadPairs(from, 2 * i);
            IntVector u = even(pairs);
            IntVector v = odd(pairs);
            store(u.add(v), to, i);
            store(centered(v.sub(u).mul(IntVector.fromArray(INTS, zetas, i))), to, i + N / 2);
        }
    }

    private static void scalingInverseLayer(@Sensitive short[] from, short[] to, int[] zetas, int sumFactor) {
        for (int i = 0; i < N / 2; i += LANES) {
            IntVector pairs = loadPairs(from, 2 * i);
            IntVector u = even(pairs);
            IntVector v = odd(pairs);
            store(centered(u.add(v).mul(sumFactor)), to, i);
            store(centered(v.sub(u).mul(IntVector.fromArray(INTS, zetas, i))), to, i + N / 2);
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
        for (int i = 0; i < N / 2; i += LANES) {
            IntVector aPairs = loadPairs(a, 2 * i);
            IntVector bPairs = loadPairs(b, 2 * i);
            IntVector sums = loadPairs(sum, 2 * i);
            IntVector a0 = even(aPairs);
            IntVector a1 = odd(aPairs);
            IntVector b0 = even(bPairs);
            IntVector b1 = odd(bPairs);
            IntVector b1Gamma = centered(b1.mul(IntVector.fromArray(INTS, Field.GAMMAS, i)));
            IntVector c0 = even(sums).add(a0.mul(b0)).add(a1.mul(b1Gamma));
            IntVector c1 = odd(sums).add(a0.mul(b1)).add(a1.mul(b0));
            storePairs(canonical(fraction(c0)), canonical(fraction(c1)), sum, 2 * i);
        }
    }

    @Override
    public void reduce(@Sensitive short[] f) {
        for (int i = 0; i < N; i += LANES) {
            store(canonical(load(f, i).mul(ONE)), f, i);
        }
    }

    @Override
    public void samplePolyCbd(int eta, @Sensitive byte[] bytes, int offset, short[] f) {
        if (eta == 3) {
            ScalarMlKemKernel.samplePolyCbd3(bytes, offset, f);
            return;
        }
        for (int i = 0; i < N / 2; i += LANES) {
            IntVector bits =
                    (IntVector) ByteVector.fromArray(BYTES, bytes, offset + i).convertShape(B2I, INTS, 0);
            IntVector counts = bits.and(0x55).add(bits.lanewise(LSHR, 1).and(0x55));
            // The second nibble moves to the lane's upper short, and the rest is done on shorts.
            ShortVector nibbles = counts.or(counts.lanewise(LSHL, 12)).reinterpretAsShorts();
            nibbles.and((short) 3).sub(nibbles.lanewise(ASHR, 2).and((short) 3)).intoArray(f, 2 * i);
        }
    }

    @Override
    public void compress(int d, @Sensitive short[] f) {
        for (int i = 0; i < N; i += LANES) {
            IntVector x = load(f, i);
            IntVector fraction = x.mul(ONE).add(x.mul(13).lanewise(ASHR, 5));
            store(fraction.add(1 << (31 - d)).lanewise(LSHR, 32 - d), f, i);
        }
    }

    @Override
    public void decompress(int d, @Sensitive short[] f) {
        for (int i = 0; i < N; i += LANES) {
            store(load(f, i).mul(Q).add(1 << (d - 1)).lanewise(ASHR, d), f, i);
        }
    }

    private static IntVector fraction(IntVector x) {
        return x.mul(ONE).add(x.lanewise(ASHR, 16).mul(Field.ONE_REMAINDER));
    }

    private static IntVector centered(IntVector fraction) {
        return fraction.add(Field.HALF).lanewise(ASHR, 16).mul(Q).lanewise(ASHR, 16);
    }

    private static IntVector canonical(IntVector fraction) {
        return fraction.add(Field.HALF).lanewise(LSHR, 16).mul(Q).lanewise(LSHR, 16);
    }

    private static IntVector load(short[] f, int at) {
        return (IntVector) ShortVector.fromArray(SHORTS, f, at).convertShape(S2I, INTS, 0);
    }

    private static void store(IntVector x, short[] f, int at) {
        ((ShortVector) x.convertShape(I2S, SHORTS, 0)).intoArray(f, at);
    }

    /** Loads two neighbouring coefficients into each lane. */
    private static IntVector loadPairs(short[] f, int at) {
        return ShortVector.fromArray(PAIRS, f, at).reinterpretAsInts();
    }

    private static void storePairs(IntVector even, IntVector odd, short[] f, int at) {
        even.and(0xFFFF).or(odd.lanewise(LSHL, 16)).reinterpretAsShorts().intoArray(f, at);
    }

    private static IntVector even(IntVector pairs) {
        return pairs.lanewise(LSHL, 16).lanewise(ASHR, 16);
    }

    private static IntVector odd(IntVector pairs) {
        return pairs.lanewise(ASHR, 16);
    }
}
