package org.qsvpn.pqc.internal.sntrup;

import java.security.SecureRandom;
import org.qsvpn.pqc.internal.ConstantTime;
import org.qsvpn.pqc.internal.Enforces;
import org.qsvpn.pqc.internal.kem.Wipe;

/** The deterministic encryption inside the KEM, with its encodings. The secret key is f and v = 1/g in R/3. */
final class SntrupCore {
    final int p;
    final int w;
    final Modulus q;
    final int smallSize;
    final MixedRadix general;
    final MixedRadix rounded;

    SntrupCore(int p, int q, int w) {
        this.p = p;
        this.w = w;
        this.q = new Modulus(q);
        this.smallSize = (p + 3) / 4;
        this.general = new MixedRadix(p, q);
        this.rounded = new MixedRadix(p, (q + 2) / 3);
    }

    /** Draws g until it has an inverse in R/3, which goes to {@code v}. A g that is thrown away is no secret. */
    int[] drawUnit(SecureRandom random, int[] v) {
        while (true) {
            int[] g = Sampling.small(p, random);
            if (ConstantTime.isAccepted(TernaryInversion.of(g, v))) {
                return g;
            }
        }
    }

    /** Writes h = g / (3f). */
    void writePublicKey(int[] g, int[] fInverse, byte[] out, int offset) {
        int[] h = q.scale(Product.ofSmall(fInverse, g, q), q.invert(3));
        for (int i = 0; i < p; i++) {
            h[i] += q.half;
        }
        general.encode(h, out, offset);
    }

    /** Writes Round(h r) to the start of {@code ciphertext}. */
    void encrypt(int[] r, byte[] pk, byte[] ciphertext) {
        int[] c = Product.ofSmall(readPublicKey(pk), r, q);
        for (int i = 0; i < p; i++) {
            // Half of q is a multiple of 3, and 21,846 / 2^16 divides by 3 exactly below 2^15.
            c[i] = ((c[i] + q.half + 1) * 21_846) >> 16;
        }
        rounded.encode(c, ciphertext, 0);
    }

    @Enforces(
            @Enforces.Check(
                    rule = "NTRU Prime: a plaintext whose weight is not w is replaced before it is encrypted again",
                    test = "SntrupCoreTest.replacesAPlaintextOfAnotherWeight"))
    int[] decrypt(byte[] ciphertext, int[] f, int[] v) {
        int[] c = rounded.decodeVartime(ciphertext);
        for (int i = 0; i < p; i++) {
            c[i] = 3 * c[i] - q.half;
        }
        int[] e = Modulus.THREE.scale(q.scale(Product.ofSmall(c, f, q), 3), 1);
        int[] r = Product.ofSmall(e, v, Modulus.THREE);
        int isShort = shortMask(r);
        for (int i = 0; i < p; i++) {
            r[i] = ConstantTime.select(isShort, r[i], i < w ? 1 : 0);
        }
        Wipe.all(e);
        return r;
    }

    /** Returns the mask for: f is short, v is small, and g = 3 f h is small and the inverse of v. */
    int consistencyMask(int[] f, int[] v, byte[] pk) {
        int[] g = q.scale(Product.ofSmall(readPublicKey(pk), f, q), 3);
        int[] one = Product.ofSmall(g, v, Modulus.THREE);
        one[0] -= 1;
        int sound = shortMask(f) & smallMask(f) & smallMask(v) & smallMask(g);
        for (int difference : one) {
            sound &= ConstantTime.zeroMask(difference);
        }
        Wipe.all(g, one);
        return sound;
    }

    /** Small_encode. */
    void writeSmall(int[] polynomial, byte[] zeros, int offset) {
        for (int i = 0; i < p; i++) {
            zeros[offset + (i >> 2)] |= (byte) ((polynomial[i] + 1) << (2 * (i & 3)));
        }
    }

    /** Small_decode. A field that holds 3 gives the coefficient 2. */
    int[] readSmall(byte[] in, int offset) {
        int[] polynomial = new int[p];
        for (int i = 0; i < p; i++) {
            polynomial[i] = ((in[offset + (i >> 2)] >> (2 * (i & 3))) & 3) - 1;
        }
        return polynomial;
    }

    private int[] readPublicKey(byte[] pk) {
        int[] h = general.decodeVartime(pk);
        for (int i = 0; i < p; i++) {
            h[i] -= q.half;
        }
        return h;
    }

    private int shortMask(int[] small) {
        int weight = 0;
        for (int coefficient : small) {
            weight += coefficient & 1;
        }
        return ConstantTime.zeroMask(weight - w);
    }

    private static int smallMask(int[] polynomial) {
        int large = 0;
        for (int coefficient : polynomial) {
            large |= (coefficient * coefficient) >> 1;
        }
        return ConstantTime.zeroMask(large);
    }
}
