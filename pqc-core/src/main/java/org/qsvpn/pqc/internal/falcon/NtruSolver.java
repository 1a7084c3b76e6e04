package org.qsvpn.pqc.internal.falcon;

import static org.qsvpn.pqc.internal.falcon.WidePolynomial.Part.EVEN;
import static org.qsvpn.pqc.internal.falcon.WidePolynomial.Part.ODD;
import static org.qsvpn.pqc.internal.falcon.WidePolynomial.Part.WHOLE;

import java.util.Arrays;
import org.qsvpn.pqc.internal.Declassified;
import org.qsvpn.pqc.internal.Sensitive;

/**
 * Algorithm 6, NTRUSolve: finds short F and G with fG - gF = q. All sizes are public, so only the decision to give up
 * depends on f and g. A number that outgrows its size wraps round: the caller must check the equation.
 */
final class NtruSolver {
    private static final TowerLevel TOP = new TowerLevel(0);

    private final WideProduct product;
    private final QuotientEstimator estimator;
    private final Bezout bezout;
    private final WidePolynomial topF;

    /** Holds every other polynomial of the recursion, which keeps allocation low and leaves one array to wipe. */
    @Sensitive
    private final int[] stack;

    private int stackTop;

    /** Borrows the scratch space of {@code checks}, which wipes it. */
    NtruSolver(FalconKernel kernel, FalconParameters parameters, BasisChecks checks) {

        product = new WideProduct(parameters.n / 2);
        estimator = new QuotientEstimator(kernel, checks.fourier);
        topF = new WidePolynomial(checks.residues, 0, parameters.n, 1);
        bezout = new Bezout(new TowerLevel(parameters.logN).limbs());
        stack = new int[stackSize(TOP, parameters.n) - parameters.n];
    }

    /** Sets the F and G of {@code basis} from its f and g, whose coefficients have odd sums. Returns false to give up. */
    boolean solve(SecretBasis basis) {
        stackTop = 0;
        WidePolynomial topG = push(topF.degree, 1);
        widen(basis.f, topF);
        widen(basis.g, topG);
        return solve(TOP, topF, topG) && narrow(topF, basis.bigF) && narrow(topG, basis.bigG);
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
        product.of(a, EVEN, a, EVEN).addTo(norm, WHOLE, 1, 0);
        product.of(a, ODD, a, ODD).addTo(norm, WHOLE, -1, 0);
        return norm;
    }

    /** Lines 11 and 12: returns solution(x^2) other(-x). */
    private WidePolynomial lift(WidePolynomial solution, WidePolynomial other, int width) {
        WidePolynomial lifted = push(other.degree, width);
        product.of(other, EVEN, solution, WHOLE).addTo(lifted, EVEN, 1, 0);
        product.of(other, ODD, solution, WHOLE).addTo(lifted, ODD, -1, 0);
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
            subtractMultiple(bigF, k, f, scale);
            subtractMultiple(bigG, k, g, scale);
            words = level.wordsAfterRound(words, scale);
        }
        int bits = Math.min(TowerLevel.WORD_BITS * Math.min(words, level.words()), WidePolynomial.LIMB_BITS * f.width);
        f.setToLowBits(bigF, bits);
        g.setToLowBits(bigG, bits);
        return true;
    }

    /** Subtracts 2^scale ka, by halves, which halves the room that a product needs. */
    private void subtractMultiple(WidePolynomial target, WidePolynomial k, WidePolynomial a, int scale) {
        product.of(k, EVEN, a, EVEN).addTo(target, EVEN, -1, scale);
        product.of(k, ODD, a, ODD).addTo(target, EVEN, -1, scale);
        product.of(k, EVEN, a, ODD).addTo(target, ODD, -1, scale);
        product.of(k, ODD, a, EVEN).addTo(target, ODD, -1, scale);
    }

    /** Copies a polynomial of one limb to bytes, and tells whether its coefficients were within 127 of zero. */
    @Declassified("a rejection decision: the candidate is dropped whole")
    static boolean narrow(WidePolynomial a, byte[] out) {
        int excess = 0;
        for (int j = 0; j < out.length; j++) {
            int coefficient = a.limbs[a.start(j)];
            excess |= (Byte.MAX_VALUE - coefficient) | (Byte.MAX_VALUE + coefficient);
            out[j] = (byte) coefficient;
        }
        return Verdict.isSet(~excess >> 31);
    }

    private static void widen(byte[] coefficients, WidePolynomial a) {
        for (int j = 0; j < coefficients.length; j++) {
            a.limbs[a.start(j)] = coefficients[j];
        }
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
