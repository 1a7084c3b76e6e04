package org.qsvpn.pqc.internal.mlkem;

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
    protected long exercise(MlKemKernel kernel) {
        byte[] noise = new byte[256];
        for (int i = 0; i < noise.length; i++) {
            noise[i] = (byte) (i * 167);
        }
        short[] scratch = new short[Field.N];
        short[] sum = new short[Field.N];
        long checksum = 0;
        for (MlKemParameters p : MlKemParameters.values()) {
            short[][] vector = new short[p.k][Field.N];
            for (int i = 0; i < p.k; i++) {
                kernel.samplePolyCbd(p.eta1, noise, i, vector[i]);
                kernel.ntt(vector[i], scratch);
                kernel.reduce(vector[i]);
            }
            for (int i = 0; i <= p.k; i++) {
                int d = i < p.k ? p.du : p.dv;
                kernel.multiplyAccumulate(vector, 0, 1, vector, sum);
                kernel.inverseNtt(sum, scratch);
                kernel.compress(d, sum);
                kernel.decompress(d, sum);
            }
            for (short coefficient : sum) {
                checksum = 31 * checksum + coefficient;
            }
        }
        return checksum;
    }
}
