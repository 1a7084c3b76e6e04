package org.qsvpn.pqc.internal.falcon;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.qsvpn.pqc.internal.falcon.WidePolynomial.Part;

class NtruSolverTest {
    private final Random random = new Random(1);

    @ParameterizedTest
    @EnumSource
    void solutionsAreExactAndFullyReduced(FalconParameters parameters) {
        for (int seed = 0; seed < 3; seed++) {
            SecretBasis basis = Plain.basis(parameters, seed);
            long[] fG = Plain.product(Plain.ints(basis.f), Plain.ints(basis.bigG));
            long[] gF = Plain.product(Plain.ints(basis.g), Plain.ints(basis.bigF));
            for (int j = 0; j < parameters.n; j++) {
                assertEquals(j == 0 ? Plain.Q : 0, fG[j] - gF[j]);
            }
            FourierBasis fourier = new FourierBasis(parameters);
            fourier.transform(Plain.SCALAR, basis);
            ComplexArray k = new ComplexArray(parameters.n / 2);
            Arrays.setAll(k.re, j -> fourier.rowProductRe(j) / fourier.firstRowNorm(j));
            Arrays.setAll(k.im, j -> fourier.rowProductIm(j) / fourier.firstRowNorm(j));
            Fft.inverse(Plain.SCALAR, k, 0, parameters.n / 2);
            assertArrayEquals(new double[parameters.n / 2], k.re, 0.5);
            assertArrayEquals(new double[parameters.n / 2], k.im, 0.5);
        }
    }

    @Test
    void givesUpWhenTheResultantsShareAFactor() {
        FalconParameters parameters = FalconParameters.FALCON_512;
        SecretBasis basis = Plain.basis(parameters, 1);
        NtruSolver solver = new NtruSolver(Plain.SCALAR, parameters, new BasisChecks(Plain.SCALAR, basis));
        assertTrue(solver.solve(basis));
        System.arraycopy(basis.f, 0, basis.g, 0, parameters.n);
        assertFalse(solver.solve(basis));
    }

    @Test
    void givesUpOnACoefficientBeyond127() {
        for (int value = -300; value <= 300; value++) {
            assertEquals(Math.abs(value) <= 127, NtruSolver.narrow(wide(1, BigInteger.valueOf(value)), new byte[1]));
        }
    }

    @Test
    void bezoutAgreesWithBigInteger() {
        for (int width : new int[] {2, 3, 10, 137, 270}) {
            Bezout bezout = new Bezout(width);
            int bits = 24 * width - 15;
            BigInteger ones = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
            checkBezout(bezout, width, ones, BigInteger.valueOf(11));
            checkBezout(bezout, width, ones, ones.subtract(BigInteger.TWO));
            // A gcd whose low limb is that of 1.
            BigInteger factor = BigInteger.valueOf((1 << 24) + 1);
            checkBezout(bezout, width, factor.multiply(BigInteger.valueOf(3)), factor.multiply(BigInteger.valueOf(5)));
            for (int i = 0; i < 12; i++) {
                checkBezout(
                        bezout,
                        width,
                        new BigInteger(bits, random).setBit(0),
                        new BigInteger(bits - i, random).setBit(0));
            }
        }
    }

    private static void checkBezout(Bezout bezout, int width, BigInteger x, BigInteger y) {
        WidePolynomial first = wide(width, x);
        WidePolynomial second = wide(width, y);
        boolean coprime = x.gcd(y).equals(BigInteger.ONE);
        assertEquals(coprime, bezout.solve(first, second));
        if (coprime) {
            BigInteger u = x.modInverse(y);
            BigInteger v = x.multiply(u).subtract(BigInteger.ONE).divide(y);
            assertEquals(v.multiply(BigInteger.valueOf(Plain.Q)), value(first, 0));
            assertEquals(u.multiply(BigInteger.valueOf(Plain.Q)), value(second, 0));
        }
    }

    @Test
    void productsAgreeWithBigInteger() {
        WideProduct product = new WideProduct(256);
        for (int trial = 0; trial < 200; trial++) {
            int degree = 2 << random.nextInt(4);
            BigInteger[] a = numbers(degree, 1 + random.nextInt(5));
            BigInteger[] b = numbers(degree, 1 + random.nextInt(5));
            BigInteger[] expected = numbers(degree, 15);
            WidePolynomial target = wide(16, expected);
            int scale = random.nextInt(100);
            int sign = random.nextBoolean() ? 1 : -1;
            for (Part aPart : List.of(Part.EVEN, Part.ODD)) {
                for (Part bPart : List.of(Part.EVEN, Part.ODD)) {
                    product.of(wide(5, a), aPart, wide(6, b), bPart)
                            .addTo(target, aPart == bPart ? Part.EVEN : Part.ODD, sign, scale);
                }
            }
            for (int i = 0; i < degree; i++) {
                for (int j = 0; j < degree; j++) {
                    BigInteger term = a[i].multiply(b[j])
                            .shiftLeft(scale)
                            .multiply(BigInteger.valueOf(i + j < degree ? sign : -sign));
                    expected[(i + j) % degree] = expected[(i + j) % degree].add(term);
                }
            }
            for (int j = 0; j < degree; j++) {
                assertEquals(expected[j], value(target, j));
            }
        }
    }

    @Test
    void readsAndCutsBitsAsBigIntegerDoes() {
        BigInteger[] numbers = numbers(8, 6);
        WidePolynomial source = wide(6, numbers);
        WidePolynomial cut = wide(6, numbers);
        for (int bit = 0; bit < 144; bit++) {
            cut.setToLowBits(source, bit + 1);
            for (int j = 0; j < numbers.length; j++) {
                assertEquals(numbers[j].shiftRight(bit).intValue(), source.bits(j, bit));
                BigInteger sign = BigInteger.ONE.shiftLeft(bit);
                assertEquals(numbers[j].add(sign).mod(sign.shiftLeft(1)).subtract(sign), value(cut, j));
            }
        }
    }

    @Test
    void estimateGivesUpAtTheEdgeOfAnInt() {
        QuotientEstimator estimator =
                new QuotientEstimator(Plain.SCALAR, new FourierBasis(FalconParameters.FALCON_512));
        WidePolynomial zero = wide(3, BigInteger.ZERO, BigInteger.ZERO);
        WidePolynomial k = wide(1, BigInteger.ZERO, BigInteger.ZERO);
        BigInteger edge = BigInteger.valueOf(Integer.MAX_VALUE).shiftLeft(5);
        BigInteger inside = edge.subtract(BigInteger.valueOf(32));
        estimator.setDivisor(wide(3, BigInteger.ONE, BigInteger.ZERO), zero, 2);
        assertTrue(estimator.estimate(wide(3, inside, inside.negate()), zero, 2, 5, k));
        assertArrayEquals(new int[] {Integer.MAX_VALUE - 1, 1 - Integer.MAX_VALUE}, k.limbs);
        assertFalse(estimator.estimate(wide(3, edge, inside), zero, 2, 5, k));
        assertFalse(estimator.estimate(wide(3, inside, edge.negate()), zero, 2, 5, k));
    }

    private BigInteger[] numbers(int count, int width) {
        BigInteger[] numbers = new BigInteger[count];
        Arrays.setAll(
                numbers, j -> new BigInteger(24 * width, random).subtract(BigInteger.ONE.shiftLeft(24 * width - 1)));
        return numbers;
    }

    private static WidePolynomial wide(int width, BigInteger... coefficients) {
        int[] limbs = new int[width * coefficients.length];
        for (int i = 0; i < limbs.length; i++) {
            int limb = coefficients[i / width].shiftRight(24 * (i % width)).intValue();
            limbs[i] = i % width == width - 1 ? limb : limb & 0xFFFFFF;
        }
        return new WidePolynomial(limbs, 0, coefficients.length, width);
    }

    private static BigInteger value(WidePolynomial a, int j) {
        BigInteger value = BigInteger.ZERO;
        for (int i = a.width - 1; i >= 0; i--) {
            value = value.shiftLeft(24).add(BigInteger.valueOf(a.limbs[a.start(j) + i]));
        }
        return value;
    }
}
