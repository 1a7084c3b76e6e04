package org.qsvpn.pqc.internal.mlkem;

import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.I2S;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.OR;
import static jdk.incubator.vector.VectorOperators.S2I;
import static org.qsvpn.pqc.internal.mlkem.Field.HALF;
import static org.qsvpn.pqc.internal.mlkem.Field.N;
import static org.qsvpn.pqc.internal.mlkem.Field.ONE;
import static org.qsvpn.pqc.internal.mlkem.Field.Q;
import static org.qsvpn.pqc.internal.mlkem.VectorShapes.INTS;
import static org.qsvpn.pqc.internal.mlkem.VectorShapes.LANES;
import static org.qsvpn.pqc.internal.mlkem.VectorShapes.PAIRS;
import static org.qsvpn.pqc.internal.mlkem.VectorShapes.SHORTS;

import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;
import org.qsvpn.pqc.internal.keccak.KeccakBatch;

/**
 * The Vector API twin, with the formulas of {@link Field}. No method of it or its parts takes or returns a vector: C2
 * stops inlining such helpers in a large caller, and then puts their vectors on the heap.
 */
final class VectorMlKemKernel implements MlKemKernel {
    private VectorMlKemKernel() {}

    static MlKemKernel create() {
        return new VectorMlKemKernel();
    }

    @Override
    public Workspace newWorkspace() {
        return new Workspace(0, VectorSampling.BLOCK_ROOM);
    }

    @Override
    public void ntt(short[] f, Workspace workspace) {
        assert Field.within(f, -Q, Q);
        VectorNtt.forward(f, workspace.polynomial);
    }

    @Override
    public void inverseNtt(short[] fHat, Workspace workspace) {
        assert Field.within(fHat, 0, Q - 1);
        VectorNtt.inverse(fHat, workspace.polynomial);
    }

    @Override
    public void multiplyAccumulate(short[][] a, int first, int step, short[][] b, short[] sum, Workspace workspace) {
        for (int j = 0; j < b.length; j++) {
            assert Field.within(a[first + j * step], 0, Q - 1) && Field.within(b[j], -NTT_BOUND, NTT_BOUND);
            VectorNtt.multiplyAccumulate(a[first + j * step], b[j], sum);
        }
    }

    @Override
    public void reduce(short[] f) {
        for (int i = 0; i < N; i += LANES) {
            IntVector x = (IntVector) ShortVector.fromArray(SHORTS, f, i).convertShape(S2I, INTS, 0);
            IntVector residue = x.mul(ONE).add(HALF).lanewise(LSHR, 16).mul(Q).lanewise(LSHR, 16);
            ((ShortVector) residue.convertShape(I2S, SHORTS, 0)).intoArray(f, i);
        }
    }

    @Override
    public int sampleNttVartime(KeccakBatch batch, int instance, short[] aHat, int count, Workspace workspace) {
        return VectorSampling.uniformVartime(batch.state(), instance, batch.width(), aHat, count, workspace.block);
    }

    @Override
    public void samplePolyCbd(int eta, byte[] bytes, int offset, short[] f) {
        if (eta == 2) {
            VectorSampling.binomial2(bytes, offset, f);
        } else {
            ScalarSampling.binomial3(bytes, offset, f);
        }
    }

    @Override
    public void compress(int d, short[] f) {
        for (int i = 0; i < N; i += LANES) {
            IntVector x = (IntVector) ShortVector.fromArray(SHORTS, f, i).convertShape(S2I, INTS, 0);
            IntVector fraction = x.mul(ONE).add(x.mul(13).lanewise(ASHR, 5));
            IntVector rounded = fraction.add(1 << (31 - d)).lanewise(LSHR, 32 - d);
            ((ShortVector) rounded.convertShape(I2S, SHORTS, 0)).intoArray(f, i);
        }
    }

    @Override
    public void decompress(int d, short[] f) {
        for (int i = 0; i < N; i += LANES) {
            IntVector y = (IntVector) ShortVector.fromArray(SHORTS, f, i).convertShape(S2I, INTS, 0);
            IntVector rounded = y.mul(Q).add(1 << (d - 1)).lanewise(LSHR, d);
            ((ShortVector) rounded.convertShape(I2S, SHORTS, 0)).intoArray(f, i);
        }
    }

    @Override
    public void byteEncode(int d, short[] f, byte[] out, int offset) {
        if (d == 10 || d == 12) {
            assert Field.within(f, 0, (1 << d) - 1);
            VectorCodec.of(d).encode(f, out, offset);
        } else {
            ScalarCodec.encode(d, f, out, offset);
        }
    }

    @Override
    public void byteDecode(int d, byte[] in, int offset, short[] f) {
        if (d == 10 || d == 12) {
            VectorCodec.of(d).decode(in, offset, f);
        } else {
            ScalarCodec.decode(d, in, offset, f);
        }
    }

    @Override
    public int exceedsMask(short[] f, int limit) {
        ShortVector limits = ShortVector.broadcast(PAIRS, (short) limit);
        int margins = 0;
        for (int i = 0; i < N; i += 2 * PAIRS.length()) {
            ShortVector first = limits.sub(ShortVector.fromArray(PAIRS, f, i));
            margins |= first.or(limits.sub(ShortVector.fromArray(PAIRS, f, i + PAIRS.length())))
                    .reduceLanes(OR);
        }
        return margins >> 31;
    }
}
