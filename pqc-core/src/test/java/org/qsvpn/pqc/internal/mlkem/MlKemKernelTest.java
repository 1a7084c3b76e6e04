package org.qsvpn.pqc.internal.mlkem;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.qsvpn.pqc.internal.mlkem.MlKemKernel.NTT_BOUND;
import static org.qsvpn.pqc.internal.mlkem.Plain.N;
import static org.qsvpn.pqc.internal.mlkem.Plain.Q;
import static org.qsvpn.pqc.internal.mlkem.Plain.polynomial;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.qsvpn.pqc.internal.keccak.Keccak;
import org.qsvpn.pqc.internal.keccak.KeccakBatch;
import org.qsvpn.pqc.internal.keccak.KeccakKernels;

/** Each twin against the definitions: exhaustively where the domain is small, and elsewhere at the stated bounds. */
@ParameterizedClass
@ValueSource(strings = {"scalar", "vector"})
class MlKemKernelTest {
    private static final int[] COMPRESSED_BITS = {1, 4, 5, 10, 11};

    private final Random random = new Random(203);
    private final MlKemKernel kernel;
    private final Workspace workspace;

    MlKemKernelTest(String twin) {
        kernel = twin.equals("scalar") ? MlKemKernels.SWITCH.scalar() : MlKemKernels.SWITCH.vector();
        workspace = kernel.newWorkspace();
    }

    @Test
    void nttGivesTheRemaindersWithinItsBound() {
        for (short[] f : samples(-Q, Q)) {
            short[] fHat = f.clone();
            kernel.ntt(fHat, workspace);
            assertTrue(Field.within(fHat, -NTT_BOUND, NTT_BOUND));
            assertArrayEquals(Plain.ntt(f), Plain.reduced(fHat));
        }
    }

    @Test
    void inverseNttUndoesTheDefinition() {
        for (short[] fHat : samples(0, Q - 1)) {
            short[] f = fHat.clone();
            kernel.inverseNtt(f, workspace);
            assertArrayEquals(Plain.reduced(f), f);
            assertArrayEquals(fHat, Plain.ntt(f));
        }
    }

    @Test
    void sumsOfUpToFourProductsAreExactAtTheBounds() {
        List<short[]> lefts = samples(0, Q - 1);
        List<short[]> rights = samples(-NTT_BOUND, NTT_BOUND);
        List<short[]> sums = samples(Short.MIN_VALUE, Short.MAX_VALUE);
        for (int i = 0; i < 2 * lefts.size(); i++) {
            // The first pass repeats one product four times, so that extremes add up.
            boolean extreme = i < lefts.size();
            int k = extreme ? 4 : 2 + i % 3;
            short[][] a = new short[1 + 2 * k][];
            short[][] b = new short[k][];
            short[] sum = sums.get(i % sums.size()).clone();
            short[] expected = sum;
            for (int j = 0; j < k; j++) {
                a[1 + 2 * j] = lefts.get(extreme ? Math.max(i, 1) : random.nextInt(lefts.size()));
                b[j] = rights.get(extreme ? i : random.nextInt(rights.size()));
                expected = Plain.plusProduct(expected, a[1 + 2 * j], b[j]);
            }
            kernel.multiplyAccumulate(a, 1, 2, b, sum, workspace);
            assertArrayEquals(expected, sum);
        }
    }

    @Test
    void reducesAndCompressesEveryShort() {
        for (int first = Short.MIN_VALUE; first < Short.MAX_VALUE; first += N) {
            int start = first;
            short[] f = polynomial(i -> start + i);
            short[] reduced = f.clone();
            kernel.reduce(reduced);
            assertArrayEquals(Plain.reduced(f), reduced);
            for (int d : COMPRESSED_BITS) {
                short[] compressed = f.clone();
                kernel.compress(d, compressed);
                assertArrayEquals(polynomial(i -> Plain.compress(d, f[i])), compressed);
            }
        }
    }

    @Test
    void decompressesEveryValue() {
        for (int d : COMPRESSED_BITS) {
            for (int first = 0; first < 1 << d; first += N) {
                int start = first;
                short[] f = polynomial(i -> (start + i) % (1 << d));
                short[] expected = polynomial(i -> Plain.decompress(d, f[i]));
                kernel.decompress(d, f);
                assertArrayEquals(expected, f);
            }
        }
    }

    @Test
    void packsBitByBitAndLeavesTheNeighboursAlone() {
        for (int d : new int[] {1, 4, 5, 10, 11, 12}) {
            for (short[] f : samples(0, (1 << d) - 1)) {
                byte[] bytes = new byte[3 + 32 * d + (d == 10 || d == 12 ? MlKemKernel.CODEC_SLACK : 0)];
                random.nextBytes(bytes);
                byte[] expected = bytes.clone();
                System.arraycopy(Plain.encode(d, f), 0, expected, 3, 32 * d);
                kernel.byteEncode(d, f, bytes, 3);
                assertArrayEquals(expected, bytes);

                short[] decoded = polynomial(i -> -1);
                kernel.byteDecode(d, bytes, 3, decoded);
                assertArrayEquals(f, decoded);
            }
        }
    }

    @Test
    void findsOneExcessiveCoefficientAnywhere() {
        assertEquals(0, kernel.exceedsMask(polynomial(i -> Q - 1), Q - 1));
        for (int at = 0; at < N; at++) {
            short[] f = new short[N];
            f[at] = (short) (at % 2 == 0 ? Q : 4095);
            assertEquals(-1, kernel.exceedsMask(f, Q - 1));
        }
    }

    @Test
    void noiseCountsBits() {
        for (int eta = 2; eta <= 3; eta++) {
            for (int round = 0; round < 30; round++) {
                byte[] bytes = new byte[5 + 64 * eta + MlKemKernel.NOISE_SLACK];
                random.nextBytes(bytes);
                short[] f = new short[N];
                kernel.samplePolyCbd(eta, bytes, 5, f);
                assertArrayEquals(Plain.binomial(eta, Arrays.copyOfRange(bytes, 5, 5 + 64 * eta)), f);
            }
        }
    }

    /** Blocks range from all accepted to all refused, with candidates on both sides of q, after every count. */
    @Test
    void uniformSamplingKeepsTheCandidatesBelowQInOrder() {
        KeccakBatch batch = new KeccakBatch(KeccakKernels.SWITCH.vector());
        for (int count = 0; count < N; count++) {
            int eighthsRefused = count % 9;
            short[] candidates = polynomial(i -> random.nextInt(8) < eighthsRefused
                    ? Q + random.nextInt(2) * random.nextInt(4096 - Q)
                    : Q - 1 - random.nextInt(2) * random.nextInt(Q));
            byte[] block = Arrays.copyOf(Plain.encode(12, candidates), Keccak.SHAKE128_RATE);
            int instance = count % batch.width();
            batch.wipe();
            batch.xorBytes(instance, 0, block, 0, block.length);

            short[] aHat = polynomial(i -> -1);
            int filled = kernel.sampleNttVartime(batch, instance, aHat, count, workspace);
            int[] accepted = Plain.acceptedCandidates(block);
            assertEquals(Math.min(N, count + accepted.length), filled);
            for (int i = 0; i < filled; i++) {
                assertEquals(i < count ? -1 : accepted[i - count], aHat[i]);
            }
        }
    }

    /** Returns both constant polynomials, square waves between the bounds, and random ones. */
    private List<short[]> samples(int low, int high) {
        List<short[]> samples = new ArrayList<>(List.of(polynomial(i -> low), polynomial(i -> high)));
        for (int bit = 0; bit < 8; bit++) {
            int mask = 1 << bit;
            samples.add(polynomial(i -> (i & mask) == 0 ? low : high));
            samples.add(polynomial(i -> (i & mask) == 0 ? high : low));
            samples.add(polynomial(i -> random.nextBoolean() ? high : low));
            samples.add(polynomial(i -> random.nextInt(low, high + 1)));
        }
        return samples;
    }
}
