package org.qsvpn.pqc.internal.mldsa;

import static org.qsvpn.pqc.internal.mldsa.Field.N;
import static org.qsvpn.pqc.internal.mldsa.MlDsaParameters.D;
import static org.qsvpn.pqc.internal.mldsa.MlDsaParameters.K_OFFSET;
import static org.qsvpn.pqc.internal.mldsa.MlDsaParameters.SEED_SIZE;

import java.util.Arrays;
import org.qsvpn.pqc.internal.Declassified;
import org.qsvpn.pqc.internal.SecretFlow;
import org.qsvpn.pqc.internal.Sensitive;

/** What every signature needs of a private key: lines 1 to 5 of FIPS 204, Algorithm 7. Only wiping changes it. */
public final class ExpandedPrivateKey {
    private static final int MICROS_PER_ROW = 12;

    final MlDsaParameters p;
    final int[][][] aHat;

    /** The seed of the masks, K. */
    @Sensitive
    final byte[] maskKey;

    // Each polynomial is a row of one, so that multiplying it by c is an inner product like any other.
    @Sensitive
    final int[][][] s1Hat;

    @Sensitive
    final int[][][] s2Hat;

    @Sensitive
    final int[][][] t0Hat;

    /** Expands an encoded private key that has passed its checks. */
    @SecretFlow
    public ExpandedPrivateKey(MlDsaParameters p, @Sensitive byte[] encoded) {
        this.p = p;
        MlDsaKernel kernel = MlDsaKernels.SWITCH.select(p.k * MICROS_PER_ROW);
        XofStreams matrix = Sampling.expandA(p, rho(encoded));
        aHat = new int[p.k][][];
        for (int i = 0; i < p.k; i++) {
            aHat[i] = Field.polynomials(p.l);
            for (int[] entry : aHat[i]) {
                Sampling.rejNttPoly(kernel, matrix, entry);
            }
        }
        maskKey = Arrays.copyOfRange(encoded, K_OFFSET, K_OFFSET + SEED_SIZE);
        s1Hat = transform(kernel, encoded, p.sOffset(0), p.l, p.eta, p.etaBits);
        s2Hat = transform(kernel, encoded, p.sOffset(p.l), p.k, p.eta, p.etaBits);
        t0Hat = transform(kernel, encoded, p.t0Offset(0), p.k, Rounding.T0_MAX, D);
    }

    @Declassified("rho is a part of the public key")
    private static byte[] rho(byte[] encoded) {
        return Arrays.copyOf(encoded, SEED_SIZE);
    }

    private static int[][][] transform(MlDsaKernel kernel, byte[] encoded, int offset, int count, int top, int bits) {
        int[][][] rows = new int[count][][];
        double[] scratch = new double[N];
        for (int i = 0; i < count; i++) {
            rows[i] = Field.polynomials(1);
            kernel.bitUnpack(encoded, offset + i * BitPacking.size(bits), top, bits, rows[i][0]);
            kernel.ntt(rows[i][0], rows[i][0], scratch);
        }
        Arrays.fill(scratch, 0);
        return rows;
    }

    /** ML-DSA.Sign_internal (Algorithm 7), given mu. It must not run during or after {@link #wipe()}. */
    @SecretFlow
    public byte[] sign(byte[] mu, @Sensitive byte[] rnd) {
        Signing signing = new Signing(this, mu, rnd);
        try {
            return signing.sign();
        } finally {
            signing.wipe();
        }
    }

    /** Zeroes the secrets. */
    public void wipe() {
        Arrays.fill(maskKey, (byte) 0);
        for (int[][][] rows : new int[][][][] {s1Hat, s2Hat, t0Hat}) {
            for (int[][] row : rows) {
                Field.wipe(row);
            }
        }
    }
}
