package org.qsvpn.pqc.internal.falcon;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.qsvpn.pqc.internal.keccak.Keccak;

class FalconSamplerTest {
    /** Table 3.1, RCDT. */
    private static final String[] RCDT = {
        "3024686241123004913666",
        "1564742784480091954050",
        "636254429462080897535",
        "199560484645026482916",
        "47667343854657281903",
        "8595902006365044063",
        "1163297957344668388",
        "117656387352093658",
        "8867391802663976",
        "496969357462633",
        "20680885154299",
        "638331848991",
        "14602316184",
        "247426747",
        "3104126",
        "28824",
        "198",
        "1"
    };

    @Test
    void baseSamplerStepsAtEachEntryOfTheTable() {
        for (int i = 0; i < RCDT.length; i++) {
            BigInteger entry = new BigInteger(RCDT[i]);
            assertEquals(i, baseSampler(entry));
            assertEquals(i + 1, baseSampler(entry.subtract(BigInteger.ONE)));
        }
        assertEquals(0, SamplerZ.baseSampler(255, -1));
    }

    private static int baseSampler(BigInteger u) {
        return SamplerZ.baseSampler(u.shiftRight(64).intValue(), u.longValue());
    }

    @Test
    void approxExpIsCloseToExp() {
        for (int i = 0; i <= 1000; i++) {
            double x = Math.log(2) * i / 1000;
            for (double ccs : new double[] {0.7, 0.85, 1}) {
                assertEquals(ccs * Math.exp(-x), (SamplerZ.approxExp(x, ccs) >>> 1) * 0x1p-62, 0x1p-47);
            }
        }
    }

    /** The sampler asserts that it hands multiplyHigh no negative factor, which these cases would need if unsigned. */
    @Test
    void approxExpIsAlgorithm13ToTheBitWithoutNegativeFactors() {
        for (double x : new double[] {0, 0x1p-63, 0.25, Math.nextDown(0.5), 0.5, 0.6, Math.log(2)}) {
            for (double ccs : new double[] {0.7019, 0.85, Math.nextDown(1.0)}) {
                BigInteger z = BigInteger.valueOf((long) (x * 0x1p63));
                BigInteger y = BigInteger.ZERO;
                for (long coefficient : SamplerZ.EXP_COEFFICIENTS) {
                    y = new BigInteger(Long.toUnsignedString(coefficient))
                            .subtract(z.multiply(y).shiftRight(63));
                }
                BigInteger expected =
                        BigInteger.valueOf((long) (ccs * 0x1p63)).multiply(y).shiftRight(63);
                assertEquals(expected.longValueExact(), SamplerZ.approxExp(x, ccs));
            }
        }
    }

    @Test
    void samplesFollowTheGaussian() {
        ChaChaBytes random = new ChaChaBytes(Plain.SCALAR);
        random.seed(Keccak.shake256());
        SamplerZ sampler = new SamplerZ(FalconParameters.FALCON_512.sigmaMin, random);
        int samples = 40_000;
        for (double[] law : new double[][] {{0, 1.2779}, {-91.9, 1.5}, {7.5, 1.8205}}) {
            int origin = (int) law[0] - 20;
            int[] counts = new int[41];
            for (int i = 0; i < samples; i++) {
                counts[sampler.sample(law[0], 1 / law[1]) - origin]++;
            }
            for (int i = 0; i < counts.length; i++) {
                double expected = samples * density(origin + i - law[0], law[1]);
                assertEquals(expected, counts[i], 4 * Math.sqrt(expected) + 0.5);
            }
        }
    }

    @Test
    void aTieInAllEightBytesRejects() {
        // z0 = 0 and b = 0 at mu = 0 make x = 0, and ccs = 1/2 then makes the threshold 2^63 - 1.
        int[] tie = {255, 0, 0x7F, 255, 255, 255, 255, 255, 255, 255};
        int[] justBelow = {255, 0, 0x7F, 255, 255, 255, 255, 255, 255, 254};
        ByteBuffer script = ByteBuffer.allocate(20);
        Arrays.stream(tie).forEach(value -> script.put((byte) value));
        Arrays.stream(justBelow).forEach(value -> script.put((byte) value));
        script.flip();
        RandomBytes source = new RandomBytes() {
            @Override
            public long nextLong() {
                return 0;
            }

            @Override
            public int nextByte() {
                return script.get() & 0xFF;
            }
        };
        assertEquals(0, new SamplerZ(1, source).sample(0, 0.5));
        assertFalse(script.hasRemaining());
    }

    @Test
    void wideReadsSkipTheLastNineBytesOfABuffer() {
        ChaChaBytes whole = seeded();
        ByteBuffer stream = ByteBuffer.allocate(1024).order(ByteOrder.LITTLE_ENDIAN);
        while (stream.hasRemaining()) {
            stream.put((byte) whole.nextByte());
        }
        for (int skipped = 495; skipped <= 516; skipped++) {
            ChaChaBytes random = seeded();
            for (int i = 0; i < skipped; i++) {
                random.nextByte();
            }
            int at = skipped >= 503 && skipped < 512 ? 512 : skipped;
            assertEquals(stream.getLong(at), random.nextLong());
            assertEquals(stream.get(at + 8) & 0xFF, random.nextByte());
        }
    }

    private static ChaChaBytes seeded() {
        ChaChaBytes random = new ChaChaBytes(Plain.SCALAR);
        random.seed(Keccak.shake256());
        return random;
    }

    @Test
    void keyTableIsTheGaussianOfDegree1024() {
        double sigma = 1.17 * Math.sqrt(Plain.Q / 2048.0);
        assertEquals(density(0, sigma), KeyGaussian.ZERO * 0x1p-63, 1e-14);
        for (int k = 0; k < KeyGaussian.TAIL.length; k++) {
            double tail = 0;
            for (int magnitude = 60; magnitude > k + 1; magnitude--) {
                tail += 2 * density(magnitude, sigma);
            }
            double expected = tail / (1 - density(0, sigma)) * 0x1p63;
            assertEquals(expected, (double) KeyGaussian.TAIL[k], 1 + expected * 1e-13);
            assertEquals(k + 1, KeyGaussian.unitSample(KeyGaussian.ZERO, KeyGaussian.TAIL[k]));
            assertEquals(-k - 2, KeyGaussian.unitSample(-1, Long.MIN_VALUE + KeyGaussian.TAIL[k] - 1));
        }
        assertEquals(0, KeyGaussian.unitSample(KeyGaussian.ZERO - 1, 0));
    }

    @ParameterizedTest
    @EnumSource
    void leavesAreWithinTheSamplersRangeAndMultiplyToTheVolume(FalconParameters parameters) {
        FourierBasis basis = new FourierBasis(parameters);
        basis.transform(Plain.SCALAR, Plain.basis(parameters, 1));
        FalconTree tree = new FalconTree(Plain.SCALAR, parameters, basis);
        double logVolume = 0;
        for (int node = 0; node < parameters.n / 2; node++) {
            for (double leaf : new double[] {tree.leftLeaf(node), tree.rightLeaf(node)}) {
                assertTrue(parameters.sigmaMin <= 1 / leaf && 1 / leaf <= 1.8205);
                logVolume += 2 * Math.log(leaf / parameters.inverseSigma);
            }
        }
        assertEquals(parameters.n * Math.log(Plain.Q), logVolume, 1e-6);
    }

    /** At these deviations the discrete Gaussian's mass is the continuous one's, to within 10^-13. */
    private static double density(double distance, double sigma) {
        return Math.exp(-distance * distance / (2 * sigma * sigma)) / (sigma * Math.sqrt(2 * Math.PI));
    }
}
