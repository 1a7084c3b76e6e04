package org.qsvpn.pqc.internal.mldsa;

import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static org.qsvpn.pqc.internal.mldsa.Field.N;
import static org.qsvpn.pqc.internal.mldsa.Field.Q;
import static org.qsvpn.pqc.internal.mldsa.MlDsaParameters.D;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/**
 * The Vector API twin. Rounding follows {@link Rounding} lane by lane, with masks made by shifts. No helper takes or
 * returns a vector: C2 inlines these methods into large callers, where it might leave the helper as a call that allocates.
 */
final class VectorMlDsaKernel implements MlDsaKernel {
    private static final VectorSpecies<Integer> INTS =
            IntVector.SPECIES_PREFERRED.length() > 16 ? IntVector.SPECIES_512 : IntVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Byte> BYTES = INTS.withLanes(byte.class);
    private static final int LANES = INTS.length();

    private static final int CANDIDATE_BITS = 24;

    /** By field size: how to bring consecutive fields into lanes of their own. */
    private static final Spread[] SPREADS = new Spread[CANDIDATE_BITS + 1];

    static {
        for (int bits = 0; bits <= CANDIDATE_BITS; bits++) {
            SPREADS[bits] = new Spread(bits);
        }
    }

    private static final VectorShuffle<Byte> CANDIDATE_BYTES = SPREADS[CANDIDATE_BITS].bytes;

    private VectorMlDsaKernel() {}

    static MlDsaKernel create() {
        return new VectorMlDsaKernel();
    }

    @Override
    public void ntt(int[] w, int[] wHat, double[] scratch) {
        assert Field.withinVartime(w, Q - 1);
        VectorNtt.ntt(w, wHat, scratch);
    }

    @Override
    public void innerProduct(int[][] aHat, int[][] bHat, int[] w, double[] scratch) {
        VectorNtt.innerProduct(aHat, bHat, w, scratch);
    }

    @Override
    public void bitUnpack(byte[] in, int offset, int top, int bits, int[] w) {
        int step = (LANES * bits) >> 3;
        // Each load must start on a byte, and the last reads past the fields.
        if ((bits & 1) != 0 || offset + BitPacking.size(bits) - step + BYTES.length() > in.length) {
            BitPacking.bitUnpack(in, offset, top, bits, w);
            return;
        }
        VectorShuffle<Byte> bytes = SPREADS[bits].bytes;
        IntVector shifts = IntVector.fromArray(INTS, SPREADS[bits].shifts, 0);
        IntVector tops = IntVector.broadcast(INTS, top);
        int position = offset;
        for (int i = 0; i < N; i += LANES) {
            IntVector words =
                    ByteVector.fromArray(BYTES, in, position).rearrange(bytes).reinterpretAsInts();
            tops.sub(words.lanewise(LSHR, shifts).and((1 << bits) - 1)).intoArray(w, i);
            position += step;
        }
    }

    /** Keeps each vector of candidates up to the first bad one, and goes on from the one after it. */
    @Override
    public boolean sampleUniformVartime(byte[] stream, int offset, int length, int[] aHat) {
        int end = offset + length;
        int position = offset;
        int count = 0;
        while (count <= N - LANES && position <= end - BYTES.length()) {
            IntVector candidates = ByteVector.fromArray(BYTES, stream, position)
                    .rearrange(CANDIDATE_BYTES)
                    .reinterpretAsInts()
                    .and(ScalarMlDsaKernel.CANDIDATE_MASK);
            candidates.intoArray(aHat, count);
            VectorMask<Integer> bad = candidates.compare(VectorOperators.GE, Q);
            if (bad.anyTrue()) {
                int good = bad.firstTrue();
                count += good;
                position += 3 * (good + 1);
            } else {
                count += LANES;
                position += 3 * LANES;
            }
        }
        return count == N || ScalarMlDsaKernel.finishUniformVartime(stream, position, end, aHat, count);
    }

    @Override
    public void power2Round(int[] t, int[] t1) {
        for (int i = 0; i < N; i += LANES) {
            IntVector r = IntVector.fromArray(INTS, t, i);
            IntVector positive = r.add(r.lanewise(ASHR, 31).and(Q));
            IntVector high = positive.add(Rounding.T0_MAX - 1).lanewise(ASHR, D);
            high.intoArray(t1, i);
            positive.sub(high.lanewise(LSHL, D)).intoArray(t, i);
        }
    }

    @Override
    public void highBits(MlDsaParameters p, int[] w, int[] w1) {
        for (int i = 0; i < N; i += LANES) {
            IntVector r = IntVector.fromArray(INTS, w, i);
            IntVector positive = r.add(r.lanewise(ASHR, 31).and(Q));
            IntVector shifted = positive.add(p.gamma2 - 1).lanewise(ASHR, Rounding.COMMON_SHIFT);
            IntVector quotient = shifted.mul(p.reciprocal).lanewise(ASHR, Rounding.RECIPROCAL_SHIFT);
            quotient.and(quotient.sub(p.highValues).lanewise(ASHR, 31)).intoArray(w1, i);
        }
    }

    @Override
    public void lowBits(MlDsaParameters p, int[] w, int[] w0) {
        for (int i = 0; i < N; i += LANES) {
            IntVector r = IntVector.fromArray(INTS, w, i);
            IntVector positive = r.add(r.lanewise(ASHR, 31).and(Q));
            IntVector shifted = positive.add(p.gamma2 - 1).lanewise(ASHR, Rounding.COMMON_SHIFT);
            IntVector quotient = shifted.mul(p.reciprocal).lanewise(ASHR, Rounding.RECIPROCAL_SHIFT);
            IntVector wrap =
                    IntVector.broadcast(INTS, p.highValues - 1).sub(quotient).lanewise(ASHR, 31);
            positive.sub(quotient.mul(2 * p.gamma2)).add(wrap).intoArray(w0, i);
        }
    }

    @Override
    public int markDifferences(int[] a, int[] b, int[] h) {
        IntVector counts = IntVector.zero(INTS);
        for (int i = 0; i < N; i += LANES) {
            IntVector x = IntVector.fromArray(INTS, a, i);
            IntVector y = IntVector.fromArray(INTS, b, i);
            IntVector marks = x.sub(y).or(y.sub(x)).lanewise(LSHR, 31);
            marks.intoArray(h, i);
            counts = counts.add(marks);
        }
        return counts.reduceLanes(VectorOperators.ADD);
    }

    @Override
    public void add(int[] a, int[] b) {
        for (int i = 0; i < N; i += LANES) {
            IntVector.fromArray(INTS, a, i).add(IntVector.fromArray(INTS, b, i)).intoArray(a, i);
        }
    }

    @Override
    public void subtract(int[] a, int[] b) {
        for (int i = 0; i < N; i += LANES) {
            IntVector.fromArray(INTS, a, i).sub(IntVector.fromArray(INTS, b, i)).intoArray(a, i);
        }
    }

    @Override
    public int reachesMask(int[] w, int bound) {
        IntVector largest = IntVector.broadcast(INTS, bound - 1);
        IntVector signs = IntVector.zero(INTS);
        for (int i = 0; i < N; i += LANES) {
            IntVector v = IntVector.fromArray(INTS, w, i);
            signs = signs.or(largest.sub(v)).or(largest.add(v));
        }
        return signs.reduceLanes(VectorOperators.OR) >> 31;
    }

    /** For each lane, the four bytes in which its field starts, and the field's position in them. */
    private static final class Spread {
        final VectorShuffle<Byte> bytes;
        final int[] shifts = new int[LANES];

        Spread(int bits) {
            int[] sources = new int[BYTES.length()];
            for (int lane = 0; lane < LANES; lane++) {
                shifts[lane] = lane * bits % Byte.SIZE;
                for (int b = 0; b < Integer.BYTES; b++) {
                    sources[lane * Integer.BYTES + b] = lane * bits / Byte.SIZE + b;
                }
            }
            bytes = VectorShuffle.fromArray(BYTES, sources, 0);
        }
    }
}
