package org.qsvpn.pqc.internal.falcon;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.qsvpn.pqc.internal.falcon.Plain.Q;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import javax.crypto.Cipher;
import javax.crypto.spec.ChaCha20ParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.qsvpn.testing.SeededRandom;

class FalconKernelTest {
    private static final String TWINS = "org.qsvpn.pqc.internal.falcon.Plain#twins";

    private final Random random = new Random(1);

    @ParameterizedTest
    @MethodSource(TWINS)
    void nttMultipliesWithinItsBounds(FalconKernel kernel) {
        for (int n : new int[] {512, 1024}) {
            int[] extreme = random.ints(n).map(i -> i < 0 ? -Q : Q - 1).toArray();
            for (int[] a : List.of(random.ints(n, -Q, Q + 1).toArray(), extreme)) {
                int[] b = random.ints(n, 0, Q).toArray();
                long[] expected = Plain.product(a, b);
                kernel.ntt(a);
                kernel.ntt(b);
                assertTrue(Arrays.stream(a).allMatch(value -> Math.abs(value) <= FalconKernel.NTT_OUTPUT_BOUND));
                kernel.inverseNttOfProduct(a, ModQ.pack(b));
                for (int j = 0; j < n; j++) {
                    assertEquals(0, (expected[j] - a[j]) % Q);
                    assertTrue(Math.abs(a[j]) <= FalconKernel.PRODUCT_BOUND);
                }
            }
        }
    }

    @Test
    void twinsOrderTheNttAlike() {
        for (int n : new int[] {512, 1024}) {
            int[] scalar = random.ints(n, 0, Q).toArray();
            int[] vector = scalar.clone();
            Plain.SCALAR.ntt(scalar);
            FalconKernels.SWITCH.vector().ntt(vector);
            assertArrayEquals(ModQ.pack(scalar), ModQ.pack(vector));
        }
    }

    @ParameterizedTest
    @MethodSource(TWINS)
    void fftEvaluatesAtTheRootsAndComesBack(FalconKernel kernel) {
        for (int size = 1; size <= 512; size *= 2) {
            byte[] a = new SeededRandom(size).bytes(2 * size);
            ComplexArray values = new ComplexArray(size);
            Fft.forward(kernel, a, values);
            for (int j = 0; j < size; j++) {
                assertArrayEquals(Plain.evaluate(Plain.ints(a), j), new double[] {values.re[j], values.im[j]}, 1e-9);
            }
            Fft.inverse(kernel, values, 0, size);
            for (int j = 0; j < size; j++) {
                assertEquals(a[j], values.re[Fft.slot(j, size)], 1e-9);
                assertEquals(a[size + j], values.im[Fft.slot(j, size)], 1e-9);
            }
        }
    }

    @Test
    void twinsGiveTheSameDoubles() {
        for (int size = 1; size <= 256; size *= 2) {
            ComplexArray scalar = randomValues(size, 4 * size);
            ComplexArray vector = randomValues(size, 4 * size);
            mix(Plain.SCALAR, scalar, size);
            mix(FalconKernels.SWITCH.vector(), vector, size);
            assertArrayEquals(scalar.re, vector.re);
            assertArrayEquals(scalar.im, vector.im);
        }
    }

    private static void mix(FalconKernel kernel, ComplexArray t, int size) {
        kernel.splitFft(t, 2 * size, 0, size);
        kernel.moveTarget(t, size, randomValues(0, size + 3), 3);
        kernel.mergeFft(t, 2 * size, 2 * size, size);
    }

    @ParameterizedTest
    @MethodSource(TWINS)
    void roundsEachProductWhereFusingWouldDiffer(FalconKernel kernel) {
        int half = 64;
        ComplexArray before = randomValues(7, 2 * half);
        ComplexArray after = randomValues(7, 2 * half);
        kernel.mergeFft(after, 0, 0, half);
        int fusingDiffers = 0;
        for (int j = 0; j < half; j++) {
            double first = roundedProduct(before.re[half + j], FftRoots.RE[half + j]);
            double second = roundedProduct(before.im[half + j], FftRoots.IM[half + j]);
            assertEquals(before.re[j] + (first - second), after.re[j]);
            double fused = before.re[j] + Math.fma(before.re[half + j], FftRoots.RE[half + j], -second);
            fusingDiffers += fused == after.re[j] ? 0 : 1;
        }
        assertTrue(fusingDiffers > 0);
    }

    private static double roundedProduct(double a, double b) {
        return new BigDecimal(a).multiply(new BigDecimal(b)).doubleValue();
    }

    @ParameterizedTest
    @MethodSource(TWINS)
    void chaChaAgreesWithTheJdk(FalconKernel kernel) throws GeneralSecurityException {
        int[] input = random.ints(128).toArray();
        ByteBuffer constants =
                ByteBuffer.wrap("expand 32-byte k".getBytes(US_ASCII)).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < 32; i++) {
            input[i] = constants.getInt(i / 8 * 4);
        }
        int[] output = new int[128];
        kernel.chaCha20(input, output);
        for (int block = 0; block < 8; block++) {
            Cipher jdk = Cipher.getInstance("ChaCha20");
            jdk.init(
                    Cipher.ENCRYPT_MODE,
                    new SecretKeySpec(words(input, block, 4, 12), "ChaCha20"),
                    new ChaCha20ParameterSpec(words(input, block, 13, 16), input[8 * 12 + block]));
            assertArrayEquals(jdk.doFinal(new byte[64]), words(output, block, 0, 16));
        }
    }

    private static byte[] words(int[] interleaved, int block, int from, int to) {
        ByteBuffer bytes = ByteBuffer.allocate(4 * (to - from)).order(ByteOrder.LITTLE_ENDIAN);
        for (int word = from; word < to; word++) {
            bytes.putInt(interleaved[8 * word + block]);
        }
        return bytes.array();
    }

    private static ComplexArray randomValues(long seed, int length) {
        Random source = new Random(seed);
        ComplexArray values = new ComplexArray(length);
        Arrays.setAll(values.re, j -> source.nextGaussian());
        Arrays.setAll(values.im, j -> source.nextGaussian());
        return values;
    }
}
