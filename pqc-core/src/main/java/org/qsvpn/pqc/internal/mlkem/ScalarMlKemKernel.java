package org.qsvpn.pqc.internal.mlkem;

import static org.qsvpn.pqc.internal.mlkem.Field.N;
import static org.qsvpn.pqc.internal.mlkem.Field.Q;

import java.util.Arrays;
import org.qsvpn.pqc.internal.keccak.KeccakBatch;

/** The plain Java twin. */
final class ScalarMlKemKernel implements MlKemKernel {
    @Override
    public Workspace newWorkspace() {
        return new Workspace(ScalarNtt.PAIRS, 0);
    }

    @Override
    public void ntt(short[] f, Workspace workspace) {
        assert Field.within(f, -Q, Q);
        ScalarNtt.forward(f, workspace.words, workspace.moreWords);
    }

    @Override
    public void inverseNtt(short[] fHat, Workspace workspace) {
        assert Field.within(fHat, 0, Q - 1);
        ScalarNtt.inverse(fHat, workspace.words, workspace.moreWords);
    }

    @Override
    public void multiplyAccumulate(short[][] a, int first, int step, short[][] b, short[] sum, Workspace workspace) {
        Arrays.fill(workspace.words, 0L);
        Arrays.fill(workspace.moreWords, 0L);
        for (int j = 0; j < b.length; j++) {
            assert Field.within(a[first + j * step], 0, Q - 1) && Field.within(b[j], -NTT_BOUND, NTT_BOUND);
            ScalarNtt.addProducts(a[first + j * step], b[j], workspace.words, workspace.moreWords);
        }
        ScalarNtt.collectProducts(workspace.words, workspace.moreWords, sum);
    }

    @Override
    public void reduce(short[] f) {
        for (int i = 0; i < N; i++) {
            f[i] = (short) Field.canonical(f[i] * Field.ONE);
        }
    }

    @Override
    public int sampleNttVartime(KeccakBatch batch, int instance, short[] aHat, int count, Workspace workspace) {
        return ScalarSampling.uniformVartime(batch.state(), instance, batch.width(), aHat, count);
    }

    @Override
    public void samplePolyCbd(int eta, byte[] bytes, int offset, short[] f) {
        if (eta == 2) {
            ScalarSampling.binomial2(bytes, offset, f);
        } else {
            ScalarSampling.binomial3(bytes, offset, f);
        }
    }

    @Override
    public void compress(int d, short[] f) {
        for (int i = 0; i < N; i++) {
            f[i] = (short) Field.compress(d, f[i]);
        }
    }

    @Override
    public void decompress(int d, short[] f) {
        for (int i = 0; i < N; i++) {
            f[i] = (short) Field.decompress(d, f[i]);
        }
    }

    @Override
    public void byteEncode(int d, short[] f, byte[] out, int offset) {
        ScalarCodec.encode(d, f, out, offset);
    }

    @Override
    public void byteDecode(int d, byte[] in, int offset, short[] f) {
        ScalarCodec.decode(d, in, offset, f);
    }

    @Override
    public int exceedsMask(short[] f, int limit) {
        int margins = 0;
        for (int i = 0; i < N; i++) {
            margins |= limit - f[i];
        }
        return margins >> 31;
    }
}
