package org.qsvpn.pqc.internal.mlkem;

import org.qsvpn.pqc.internal.keccak.KeccakBatch;
import org.qsvpn.pqc.internal.keccak.KeccakKernels;
import org.qsvpn.pqc.internal.kernel.KernelSwitch;

/** The switch between the ML-KEM twins. */
public final class MlKemKernels extends KernelSwitch<MlKemKernel> {
    /** The one switch. */
    public static final MlKemKernels SWITCH = new MlKemKernels();

    private MlKemKernels() {
        super("ML-KEM", new ScalarMlKemKernel());
    }

    @Override
    protected MlKemKernel newVectorTwin() {
        return VectorMlKemKernel.create();
    }

    @Override
    protected int minimumJavaVersion() {
        return 21;
    }

    @Override
    protected long exercise(MlKemKernel kernel) {
        Workspace workspace = kernel.newWorkspace();
        KeccakBatch stream = new KeccakBatch(KeccakKernels.SWITCH.scalar());
        byte[] bytes = new byte[MlKemParameters.POLYNOMIAL_SIZE + MlKemKernel.CODEC_SLACK];
        short[] sum = new short[Field.N];
        long checksum = 0;
        for (MlKemParameters p : MlKemParameters.values()) {
            short[][] uniform = Polynomials.allocate(p.k);
            short[][] noise = Polynomials.allocate(p.k);
            for (int i = 0; i < p.k; i++) {
                for (int count = 0; count < Field.N; ) {
                    stream.permute();
                    count = kernel.sampleNttVartime(stream, 0, uniform[i], count, workspace);
                }
                checksum += recode(kernel, 12, uniform[i], bytes);
                kernel.samplePolyCbd(p.eta1, bytes, i, noise[i]);
                kernel.ntt(noise[i], workspace);
                kernel.reduce(noise[i]);
            }
            for (int d : new int[] {p.du, p.dv, p.du, 1}) {
                kernel.multiplyAccumulate(uniform, 0, 1, noise, sum, workspace);
                kernel.inverseNtt(sum, workspace);
                kernel.compress(d, sum);
                checksum = 31 * checksum + recode(kernel, d, sum, bytes);
                kernel.decompress(d, sum);
            }
        }
        return checksum;
    }

    /** Encodes and decodes, and returns a checksum of a sample of the coefficients. */
    private static long recode(MlKemKernel kernel, int d, short[] f, byte[] bytes) {
        kernel.byteEncode(d, f, bytes, 0);
        kernel.byteDecode(d, bytes, 0, f);
        long checksum = kernel.exceedsMask(f, 1000);
        for (int i = 0; i < Field.N; i += 3) {
            checksum = 31 * checksum + f[i];
        }
        return checksum;
    }
}
