package org.qsvpn.pqc.internal.falcon;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Named;
import org.qsvpn.pqc.internal.keccak.Keccak;
import org.qsvpn.testing.SeededRandom;

/** Slow and obvious versions of the arithmetic, and the fixtures that the tests share. */
final class Plain {
    static final int Q = 12289;
    static final FalconKernel SCALAR = FalconKernels.SWITCH.scalar();

    private Plain() {}

    static List<Named<FalconKernel>> twins() {
        return List.of(Named.of("scalar", SCALAR), Named.of("vector", FalconKernels.SWITCH.vector()));
    }

    static SecretBasis basis(FalconParameters parameters, long seed) {
        SecretBasis basis = new SecretBasis(parameters);
        KeyGenerator.generate(new SeededRandom(seed).bytes(48), basis);
        return basis;
    }

    static int[] ints(byte[] a) {
        int[] out = new int[a.length];
        Arrays.setAll(out, j -> a[j]);
        return out;
    }

    /** Multiplies modulo x^n + 1. */
    static long[] product(int[] a, int[] b) {
        int n = a.length;
        long[] out = new long[n];
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                out[(i + j) % n] += (i + j < n ? 1L : -1L) * a[i] * b[j];
            }
        }
        return out;
    }

    /** Evaluates at exp(i pi (4j + 1) / n), and returns the real and the imaginary part. */
    static double[] evaluate(int[] a, int j) {
        double[] value = new double[2];
        for (int i = 0; i < a.length; i++) {
            double angle = Math.PI * ((4 * j + 1) * i % (2 * a.length)) / a.length;
            value[0] += a[i] * Math.cos(angle);
            value[1] += a[i] * Math.sin(angle);
        }
        return value;
    }

    /** Algorithm 3, a byte at a time. */
    static int[] hashToPoint(byte[] nonce, byte[] message, int n) {
        Keccak shake = Keccak.shake256().absorb(nonce).absorb(message);
        int[] c = new int[n];
        int count = 0;
        while (count < n) {
            int t = shake.squeezeByte() * 256 + shake.squeezeByte();
            if (t < 65536 / Q * Q) {
                c[count++] = t % Q;
            }
        }
        return c;
    }

    /** Algorithm 17 for one coefficient, as a string of bits. */
    static String code(int coefficient) {
        int magnitude = Math.abs(coefficient);
        return (coefficient < 0 ? "1" : "0") + bits(magnitude % 128, 7) + "0".repeat(magnitude / 128) + "1";
    }

    static String codes(int[] s2) {
        StringBuilder bits = new StringBuilder();
        for (int coefficient : s2) {
            bits.append(code(coefficient));
        }
        return bits.toString();
    }

    /** Returns the header, a nonce of zeros and the bits, filled up to a whole byte. */
    static byte[] signature(FalconParameters parameters, String bits) {
        return bytes(bits(0x30 + parameters.logN, 8) + "0".repeat(320) + bits);
    }

    static String bits(int value, int width) {
        return Integer.toBinaryString(1 << width | value).substring(1);
    }

    static byte[] bytes(String bits) {
        byte[] bytes = new byte[(bits.length() + 7) / 8];
        for (int i = 0; i < bits.length(); i++) {
            bytes[i / 8] |= (byte) ((bits.charAt(i) - '0') << (7 - i % 8));
        }
        return bytes;
    }
}
