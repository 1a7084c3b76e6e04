package org.qsvpn.pqc.internal.mldsa;

import static org.qsvpn.pqc.internal.mldsa.Field.N;

import java.util.Arrays;
import java.util.Random;
import org.qsvpn.pqc.internal.kernel.KernelSwitch;

/** The switch between the ML-DSA twins. */
public final class MlDsaKernels extends KernelSwitch<MlDsaKernel> {
    /** The one switch. */
    public static final MlDsaKernels SWITCH = new MlDsaKernels();

    private MlDsaKernels() {
        super("ML-DSA", new ScalarMlDsaKernel());
    }

    @Override
    protected MlDsaKernel newVectorTwin() {
        return VectorMlDsaKernel.create();
    }

    @Override
    protected long exercise(MlDsaKernel kernel) {
        long checksum = 0;
        for (MlDsaParameters p : MlDsaParameters.values()) {
            checksum = 31 * checksum + exercise(kernel, p, Sample.BYTES);
        }
        return checksum;
    }

    private static long exercise(MlDsaKernel kernel, MlDsaParameters p, byte[] bytes) {
        int[][] aHat = Field.polynomials(p.l);
        int[][] yHat = Field.polynomials(p.l);
        int[] w = new int[N];
        int[] rounded = new int[N];
        double[] scratch = new double[N];
        long checksum = kernel.sampleUniformVartime(bytes, 0, 96, w) ? 1 : 0;
        for (int j = 0; j < p.l; j++) {
            checksum += kernel.sampleUniformVartime(bytes, 101 * j, 840, aHat[j]) ? 1 : 0;
            int bits = j == 0 ? p.etaBits : p.zBits;
            kernel.bitUnpack(bytes, j == 1 ? bytes.length - BitPacking.size(bits) : j, p.gamma1, bits, yHat[j]);
            kernel.ntt(yHat[j], yHat[j], scratch);
        }
        for (int columns = 1; columns <= p.l; columns++) {
            kernel.innerProduct(Arrays.copyOf(aHat, columns), yHat, w, scratch);
            kernel.lowBits(p, w, rounded);
            checksum += kernel.reachesMask(rounded, p.gamma2 - p.beta);
            kernel.subtract(w, rounded);
            kernel.add(w, rounded);
            kernel.highBits(p, w, rounded);
            checksum += rounded[columns];
            kernel.power2Round(w, rounded);
            checksum = 31 * checksum + w[N - columns] + kernel.markDifferences(w, rounded, w);
        }
        return checksum;
    }

    /** Fixed public bytes, made on the first exercise. */
    private static final class Sample {
        static final byte[] BYTES = new byte[1500];

        static {
            new Random(204).nextBytes(BYTES);
            // Candidates of q or more, early and late in each stream.
            Arrays.fill(BYTES, 700, 706, (byte) -1);
            Arrays.fill(BYTES, 765, 771, (byte) -1);
        }
    }
}
