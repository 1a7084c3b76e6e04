package org.qsvpn.pqc.internal.hqc;

import static org.qsvpn.pqc.internal.ConstantTime.lessMask;
import static org.qsvpn.pqc.internal.ConstantTime.select;
import static org.qsvpn.pqc.internal.ConstantTime.zeroMask;
import static org.qsvpn.pqc.internal.hqc.Gf256.evaluate;
import static org.qsvpn.pqc.internal.hqc.Gf256.invert;
import static org.qsvpn.pqc.internal.hqc.Gf256.multiply;

import java.util.Arrays;
import org.qsvpn.pqc.internal.kem.Wipe;

/** The outer code: 2 delta check symbols, and then the k of the message. Polynomials have their lowest term first. */
final class ReedSolomon {
    private final int k;
    private final int delta;

    /** alpha^1 to alpha^(2 delta), where every codeword vanishes. */
    private final int[] roots;

    /** The monic polynomial with those roots. */
    private final int[] generator;

    /** alpha^-j for each position j of the message. The locator vanishes there if that symbol is wrong. */
    private final int[] messagePoints;

    ReedSolomon(int k, int delta) {
        this.k = k;
        this.delta = delta;
        int[] powers = new int[k + 2 * delta];
        powers[0] = 1;
        for (int j = 1; j < powers.length; j++) {
            powers[j] = multiply(powers[j - 1], Gf256.ALPHA);
        }
        roots = Arrays.copyOfRange(powers, 1, 2 * delta + 1);
        generator = new int[2 * delta + 1];
        generator[0] = 1;
        for (int root : roots) {
            for (int i = 2 * delta; i >= 0; i--) {
                generator[i] = multiply(generator[i], root) ^ (i > 0 ? generator[i - 1] : 0);
            }
        }
        messagePoints = new int[k];
        for (int i = 0; i < k; i++) {
            messagePoints[i] = invert(powers[2 * delta + i]);
        }
    }

    /** The check symbols are the remainder of m x^(2 delta) by the generator. */
    int[] encode(byte[] m) {
        int checks = 2 * delta;
        int[] codeword = new int[checks + k];
        for (int j = k - 1; j >= 0; j--) {
            codeword[checks + j] = m[j] & 0xFF;
            int quotient = codeword[checks + j] ^ codeword[checks - 1];
            for (int i = checks - 1; i > 0; i--) {
                codeword[i] = codeword[i - 1] ^ multiply(quotient, generator[i]);
            }
            codeword[0] = multiply(quotient, generator[0]);
        }
        return codeword;
    }

    /** Returns the message if at most delta symbols are wrong. Otherwise it returns some k bytes, in the same time. */
    byte[] decode(int[] received) {
        int[] syndromes = evaluate(received, roots);
        int[] locator = errorLocator(syndromes);
        int[] evaluator = new int[delta];
        int[] derivative = new int[delta];
        for (int i = 0; i < delta; i++) {
            evaluator[i] = productCoefficient(locator, syndromes, i);
            derivative[i] = i % 2 == 0 ? locator[i + 1] : 0;
        }
        // Forney's formula: at a root of the locator, the error is the evaluator over the locator's derivative.
        int[] located = evaluate(locator, messagePoints);
        int[] numerators = evaluate(evaluator, messagePoints);
        int[] denominators = evaluate(derivative, messagePoints);
        byte[] m = new byte[k];
        for (int i = 0; i < k; i++) {
            int error = multiply(numerators[i], invert(denominators[i])) & zeroMask(located[i]);
            m[i] = (byte) (received[2 * delta + i] ^ error);
        }
        Wipe.all(syndromes, locator, evaluator, derivative, located, numerators, denominators);
        return m;
    }

    /**
     * Berlekamp-Massey without inversions, which scales the locator by a constant that Forney's quotient cancels. Terms
     * above degree delta are dropped: they arise only from words that cannot be corrected.
     */
    private int[] errorLocator(int[] syndromes) {
        int[] locator = new int[delta + 1];
        // The locator and the discrepancy from before the length last grew; the former gains a factor x each step.
        int[] earlier = new int[delta + 1];
        int earlierDiscrepancy = 1;
        int length = 0;
        locator[0] = 1;
        earlier[0] = 1;
        for (int step = 0; step < 2 * delta; step++) {
            int discrepancy = productCoefficient(locator, syndromes, step);
            int grows = ~zeroMask(discrepancy) & ~lessMask(step, 2 * length);
            for (int i = delta; i >= 0; i--) {
                int shifted = i > 0 ? earlier[i - 1] : 0;
                earlier[i] = select(grows, locator[i], shifted);
                locator[i] = multiply(earlierDiscrepancy, locator[i]) ^ multiply(discrepancy, shifted);
            }
            length = select(grows, step + 1 - length, length);
            earlierDiscrepancy = select(grows, discrepancy, earlierDiscrepancy);
        }
        Wipe.all(earlier);
        return locator;
    }

    private int productCoefficient(int[] locator, int[] syndromes, int degree) {
        int sum = 0;
        for (int i = 0; i <= Math.min(degree, delta); i++) {
            sum ^= multiply(locator[i], syndromes[degree - i]);
        }
        return sum;
    }
}
