package org.qsvpn.pqc.internal.mldsa;

import static org.qsvpn.pqc.internal.mldsa.Field.N;
import static org.qsvpn.pqc.internal.mldsa.Field.Q;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.qsvpn.pqc.internal.keccak.Keccak;

/** The auxiliary functions of FIPS 204, section 7, in their slow and obvious form. */
final class PlainMlDsa {
    private static final int[] ZETAS = polynomial(m -> power(1753, Integer.reverse(m) >>> 24));

    private PlainMlDsa() {}

    static int[] polynomial(IntUnaryOperator coefficient) {
        int[] w = new int[N];
        Arrays.setAll(w, coefficient);
        return w;
    }

    static int power(int base, int exponent) {
        return BigInteger.valueOf(base)
                .modPow(BigInteger.valueOf(exponent), BigInteger.valueOf(Q))
                .intValue();
    }

    /** The standard's mod with a plus-minus sign. */
    static int centred(long value, int modulus) {
        int rest = Math.floorMod(value, modulus);
        return rest > modulus / 2 ? rest - modulus : rest;
    }

    static int norm(int[]... polynomials) {
        int norm = 0;
        for (int[] w : polynomials) {
            for (int coefficient : w) {
                norm = Math.max(norm, Math.abs(centred(coefficient, Q)));
            }
        }
        return norm;
    }

    /** Algorithm 41. */
    static int[] ntt(int[] input) {
        int[] w = input.clone();
        int m = 0;
        for (int len = 128; len >= 1; len /= 2) {
            for (int start = 0; start < N; start += 2 * len) {
                long zeta = ZETAS[++m];
                for (int j = start; j < start + len; j++) {
                    long t = zeta * w[j + len];
                    w[j + len] = Math.floorMod(w[j] - t, Q);
                    w[j] = Math.floorMod(w[j] + t, Q);
                }
            }
        }
        return w;
    }

    /** Algorithm 42 of the sum of the pointwise products, centred. */
    static int[] innerProduct(int[][] aHat, int[][] bHat) {
        int[] w = new int[N];
        for (int j = 0; j < aHat.length; j++) {
            for (int i = 0; i < N; i++) {
                w[i] = Math.floorMod(w[i] + (long) aHat[j][i] * bHat[j][i], Q);
            }
        }
        int m = N;
        for (int len = 1; len < N; len *= 2) {
            for (int start = 0; start < N; start += 2 * len) {
                long zeta = -ZETAS[--m];
                for (int j = start; j < start + len; j++) {
                    int t = w[j];
                    w[j] = Math.floorMod(t + w[j + len], Q);
                    w[j + len] = Math.floorMod(zeta * (t - w[j + len]), Q);
                }
            }
        }
        return polynomial(i -> centred(8347681L * w[i], Q));
    }

    /** The centred product modulo X^256 + 1, by long multiplication. */
    static int[] multiply(int[] a, int[] b) {
        long[] sums = new long[2 * N];
        for (int i = 0; i < N; i++) {
            for (int j = 0; a[i] != 0 && j < N; j++) {
                sums[i + j] += (long) a[i] * b[j];
            }
        }
        return polynomial(i -> centred(sums[i] - sums[i + N], Q));
    }

    /** Algorithm 37. */
    static int highBits(MlDsaParameters p, int r) {
        int multiple = Math.floorMod(r, Q) - centred(Math.floorMod(r, Q), 2 * p.gamma2);
        return multiple == Q - 1 ? 0 : multiple / (2 * p.gamma2);
    }

    /** Algorithm 38. */
    static int lowBits(MlDsaParameters p, int r) {
        int r0 = centred(Math.floorMod(r, Q), 2 * p.gamma2);
        return Math.floorMod(r, Q) - r0 == Q - 1 ? r0 - 1 : r0;
    }

    /** Algorithm 40 with h = 1. */
    static int useHint(MlDsaParameters p, int r) {
        return Math.floorMod(highBits(p, r) + (lowBits(p, r) > 0 ? 1 : -1), (Q - 1) / (2 * p.gamma2));
    }

    /** Algorithm 16, a bit at a time. */
    static byte[] pack(int bits, IntUnaryOperator field) {
        byte[] packed = new byte[32 * bits];
        int[] fields = polynomial(field);
        for (int i = 0; i < N; i++) {
            for (int bit = 0, at = i * bits; bit < bits; bit++, at++) {
                packed[at / 8] |= (byte) (((fields[i] >> bit) & 1) << (at % 8));
            }
        }
        return packed;
    }

    /** Algorithm 19, a bit at a time. */
    static int[] unpack(byte[] packed, int offset, int top, int bits) {
        return polynomial(i -> {
            int field = 0;
            for (int bit = 0, at = i * bits; bit < bits; bit++, at++) {
                field |= ((packed[offset + at / 8] >> (at % 8)) & 1) << bit;
            }
            return top - field;
        });
    }

    /** The values below q among the three-byte candidates of Algorithm 14, up to 256 of them. */
    static int[] uniform(byte[] stream) {
        return IntStream.range(0, stream.length / 3)
                .map(i -> (stream[3 * i] & 0xFF) + 256 * (stream[3 * i + 1] & 0xFF) + 65536 * (stream[3 * i + 2] & 127))
                .filter(candidate -> candidate < Q)
                .limit(N)
                .toArray();
    }

    /** Algorithm 32. */
    static int[][][] expandA(MlDsaParameters p, byte[] key) {
        int[][][] aHat = new int[p.k][p.l][];
        for (int r = 0; r < p.k; r++) {
            for (int s = 0; s < p.l; s++) {
                aHat[r][s] = uniform(Keccak.shake128()
                        .absorb(key, 0, 32)
                        .absorbByte(s)
                        .absorbByte(r)
                        .squeeze(2000));
            }
        }
        return aHat;
    }

    /** H(seed || counter), as Algorithms 33 and 34 read it. */
    static byte[] stream(byte[] seed, int counter, int length) {
        return Keccak.shake256()
                .absorb(seed)
                .absorbByte(counter % 256)
                .absorbByte(counter / 256)
                .squeeze(length);
    }

    /** The coefficients that Algorithm 15 finds in a stream, up to 256 of them. */
    static int[] bounded(int eta, byte[] stream) {
        return IntStream.range(0, 2 * stream.length)
                .map(i -> (stream[i / 2] >> (4 * (i % 2))) & 15)
                .filter(b -> b < (eta == 2 ? 15 : 9))
                .map(b -> eta == 2 ? 2 - b % 5 : 4 - b)
                .limit(N)
                .toArray();
    }

    /** Algorithm 29. */
    static int[] sampleInBall(MlDsaParameters p, byte[] commitmentHash) {
        Keccak xof = Keccak.shake256().absorb(commitmentHash);
        byte[] signs = xof.squeeze(8);
        int[] c = new int[N];
        for (int t = 0; t < p.tau; t++) {
            int i = N - p.tau + t;
            int j;
            do {
                j = xof.squeeze(1)[0] & 0xFF;
            } while (j > i);
            c[i] = c[j];
            c[j] = ((signs[t / 8] >> (t % 8)) & 1) == 0 ? 1 : -1;
        }
        return c;
    }

    /** H(mu || w1Encode(w1)). */
    static byte[] commitmentHash(MlDsaParameters p, byte[] mu, int[][] w1) {
        Keccak hash = Keccak.shake256().absorb(mu);
        for (int[] row : w1) {
            hash.absorb(pack(p.w1Bits, i -> row[i]));
        }
        return hash.squeeze(p.commitmentHashSize);
    }

    /** Algorithm 26, given the hints' list of positions and the end of each row in it. It checks nothing. */
    static byte[] encodeSignature(MlDsaParameters p, byte[] commitmentHash, int[][] z, int[] positions, int[] ends) {
        byte[] signature = Arrays.copyOf(commitmentHash, p.signatureSize());
        int at = commitmentHash.length;
        for (int[] row : z) {
            byte[] packed = pack(p.zBits, i -> p.gamma1 - row[i]);
            System.arraycopy(packed, 0, signature, at, packed.length);
            at += packed.length;
        }
        for (int i = 0; i < positions.length; i++) {
            signature[at + i] = (byte) positions[i];
        }
        for (int row = 0; row < p.k; row++) {
            signature[at + p.omega + row] = (byte) ends[row];
        }
        return signature;
    }
}
