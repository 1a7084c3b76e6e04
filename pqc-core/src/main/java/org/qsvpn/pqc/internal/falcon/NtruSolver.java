package org.qsvpn.pqc.internal.falcon;

import java.util.Arrays;
import org.qsvpn.pqc.internal.Declassified;
import org.qsvpn.pqc.internal.Sensitive;

/**
 * Algorithm 6, NTRUSolve: finds short F and G with fG - gF = q. All sizes are public, so only the decision to give up
 * depends on f and g. A number that outgrows its size wraps round: the caller must check the equation.
 */
final class NtruSolver {
    private static final TowerLevel TOP = new TowerLevel(0);

    private final FalconParameters parameters;
    private final WideProduct product;
    private final QuotientEstimator estimator;
    private final Bezout bezout;

    /** Holds every polynomial of the recursion, which keeps allocation low and leaves one array to wipe. */
    @Sensitive
    private final int[] stack;

    private int stackTop;

    NtruSolver(FalconKernel kernel, FalconParameters parameters, FourierBasis scratch) {
        this.parameters = parameters;
        product = new WideProduct(parameters.n);
        estimator = new QuotientEstimator(kernel, scratch);
        bezout = new Bezout(new TowerLevel(parameters.logN).limbs());
        stack = new int[stackSize(TOP, parameters.n)];
    }

    /** Sets the F and G of {@code basis} from its f and g, whose coefficients have odd sums. Returns false to give up. */
    boolean solve(SecretBasis basis) {
        stackTop = 0;
        WidePolynomial f = push(basis.f);
        WidePolynomial g = push(basis.g);
        return solve(TOP, f, g) && narrow(f, basis.bigF) && narrow(g, basis.bigG);
    }

    /** Replaces f and g by F and G. */
    private boolean solve(TowerLevel level, WidePolynomial f, WidePolynomial g) {
        if (f.degree == 1) {
            return bezout.solve(f, g);
        }
        int mark = stackTop;
        TowerLevel below = level.below();
        WidePolynomial fBelow = fieldNorm(f, below.limbs());
        WidePolynomial gBelow = fieldNorm(g, below.limbs());
        boolean solved = solve(below, fBelow, gBelow)
                && reduce(level, f, g, lift(fBelow, g, level.liftedLimbs()), lift(gBelow, f, level.liftedLimbs()));
        stackTop = mark;
        return solved;
    }

    /** Equation 3.25: N(a) = even^2 - x odd^2. */
    private WidePolynomial fieldNorm(WidePolynomial a, int width) {
        WidePolynomial norm = push(a.degree / 2, width);
        WidePolynomial even = a.even();
        WidePolynomial odd = a.odd();
        product.of(even, even).addTo(norm, 1, 0);
        product.of(odd, odd, 1).addTo(norm, -1, 0);
        return norm;
    }

    /** Lines 11 and 12: returns solution(x^2) other(-x). */
    private WidePolynomial lift(WidePolynomial solution, WidePolynomial other, int width) {
        WidePolynomial lifted = push(other.degree, width);
        product.of(other.even(), solution).addTo(lifted.even(), 1, 0);
        product.of(other.odd(), solution).addTo(lifted.odd(), -1, 0);
        return lifted;
    }

    /** Algorithm 7, Reduce, from the top bits of the quotient down. Leaves the reduced F and G in f and g. */
    private boolean reduce(
            TowerLevel level, WidePolynomial f, WidePolynomial g, WidePolynomial bigF, WidePolynomial bigG) {
        WidePolynomial k = push(f.degree, 1);
        estimator.setDivisor(f, g, level.words());
        int words = level.liftedWords();
        for (int next = level.firstScale(); next > -TowerLevel.ROUND_BITS; next -= TowerLevel.ROUND_BITS) {
            int scale = Math.max(next, 0);
            if (!estimator.estimate(bigF, bigG, words, scale, k)) {
                return false;
            }
            product.of(k, f).addTo(bigF, -1, scale);
            product.of(k, g).addTo(bigG, -1, scale);
            words = level.wordsAfterRound(words, scale);
        }
        int bits = Math.min(TowerLevel.WORD_BITS * Math.min(words, level.words()), WidePolynomial.LIMB_BITS * f.width);
        f.setToLowBits(bigF, bits);
        g.setToLowBits(bigG, bits);
        return true;
    }

    /** Copies a polynomial of one limb to bytes, and tells whether its coefficients were within 127 of zero. */
    @Declassified("a rejection decision: the candidate is dropped whole")
    private boolean narrow(WidePolynomial a, byte[] out) {
        int excess = 0;
        for (int j = 0; j < parameters.n; j++) {
            int coefficient = a.limbs[a.start(j)];
            excess |= (Byte.MAX_VALUE - coefficient) | (Byte.MAX_VALUE + coefficient);
            out[j] = (byte) coefficient;
        }
        return Verdict.isSet(~excess >> 31);
    }

    private WidePolynomial push(byte[] coefficients) {
        WidePolynomial a = push(coefficients.length, 1);
        for (int j = 0; j < coefficients.length; j++) {
            a.limbs[a.start(j)] = coefficients[j];
        }
        return a;
    }

    /** Returns a zero polynomial on the stack. */
    private WidePolynomial push(int degree, int width) {
        int offset = stackTop;
        stackTop += degree * width;
        Arrays.fill(stack, offset, stackTop, 0);
        return new WidePolynomial(stack, offset, degree, width);
    }

    /** Returns the room for a level's f and g, and for the larger of the recursion and what follows it. */
    private static int stackSize(TowerLevel level, int degree) {
        int own = 2 * degree * level.limbs();
        if (degree == 1) {
            return own;
        }
        int reduction = degree * (level.below().limbs() + 2 * level.liftedLimbs() + 1);
        return own + Math.max(stackSize(level.below(), degree / 2), reduction);
    }

    void wipe() {
        Arrays.fill(stack, 0);
        product.wipe();
        bezout.wipe();
    }
}
