package org.qsvpn.pqc.internal.falcon;

import static org.qsvpn.pqc.internal.falcon.WidePolynomial.LIMB_BITS;
import static org.qsvpn.pqc.internal.falcon.WidePolynomial.LIMB_MASK;

import java.util.Arrays;
import org.qsvpn.pqc.internal.ConstantTime;
import org.qsvpn.pqc.internal.Declassified;
import org.qsvpn.pqc.internal.Sensitive;

/**
 * The bottom of the tower: solves xG - yF = q in integers, in a time that depends only on their width. It inverts each of
 * x and y modulo the other by the division steps of Bernstein and Yang, "Fast constant-time gcd computation and modular
 * inversion". Numbers are in the limbs of {@link WidePolynomial}, with one to spare.
 */
final class Bezout {
    private static final int SPARE_BITS = Long.SIZE - LIMB_BITS;

    @Sensitive
    private final int[] modulus;

    /** The pair that the steps take to (gcd, 0), up to sign. */
    @Sensitive
    private final int[] f;

    @Sensitive
    private final int[] g;

    /** f and g divided by the number being inverted, modulo the modulus. */
    @Sensitive
    private final int[] fCofactor;

    @Sensitive
    private final int[] gCofactor;

    /** The matrix of the last 24 steps, times 2^24, by rows. The magnitudes of a row sum to at most 2^24. */
    @Sensitive
    private final long[] matrix = new long[4];

    private final int width;

    Bezout(int width) {
        this.width = width;
        modulus = new int[width + 1];
        f = new int[width + 1];
        g = new int[width + 1];
        fCofactor = new int[width + 1];
        gCofactor = new int[width + 1];
    }

    /**
     * Replaces the odd, positive x and y by F = qv and G = qu, where xu - yv = 1 and u and v are the least that are not
     * negative. Returns false if x and y share a factor.
     */
    boolean solve(WidePolynomial x, WidePolynomial y) {
        load(x, g);
        load(y, modulus);
        runSteps(1);
        if (!gcdIsOne()) {
            return false;
        }
        load(y, g);
        writeInverseTimesQ(y);
        load(x, modulus);
        runSteps(-1);
        writeInverseTimesQ(x);
        return true;
    }

    private void load(WidePolynomial number, int[] out) {
        System.arraycopy(number.limbs, number.start(0), out, 0, width);
        out[width] = 0;
    }

    /** Leaves f = gcd up to its sign, and fCofactor = f / (sign times the first g) modulo the modulus. */
    private void runSteps(int sign) {
        System.arraycopy(modulus, 0, f, 0, width + 1);

        Arrays.fill(fCofactor, 0);
        Arrays.fill(gCofactor, 0);
        gCofactor[0] = sign;
        // Newton's iteration doubles the correct bits of the inverse modulo 2^24, from the 3 that an odd number has.
        int modulusInverse = modulus[0];
        for (int bits = 3; bits < LIMB_BITS; bits *= 2) {
            modulusInverse *= 2 - modulus[0] * modulusInverse;
        }
        int delta = 1;
        // Theorem 11.2 of the paper.
        for (int left = (49 * LIMB_BITS * width + 80) / 17; left > 0; left -= LIMB_BITS) {
            delta = divisionSteps(delta);
            // The matrix makes the low limbs of f and g zero, so no multiple of the modulus gets added to them.
            applyMatrix(f, g, modulusInverse);
            applyMatrix(fCofactor, gCofactor, modulusInverse);
        }
    }

    /** Runs 24 steps on the low limbs, which alone decide them. Sets the matrix and returns the new delta. */
    private int divisionSteps(int startDelta) {
        int delta = startDelta;
        int lowF = f[0];
        int lowG = g[0];
        // Each row packs its two entries as first + 2^32 second, so that one operation moves both.
        long fRow = 1;
        long gRow = 1L << 32;
        for (int step = 0; step < LIMB_BITS; step++) {
            // An odd g has f added to it; if delta is positive, f is subtracted instead, and the old g takes its place.
            int odd = -(lowG & 1);
            int swap = odd & (-delta >> 31);
            lowG += ((lowF ^ swap) - swap) & odd;
            gRow += ((fRow ^ swap) - swap) & odd;
            lowF += lowG & swap;
            fRow += gRow & swap;
            delta = (delta ^ swap) - swap + 1;
            lowG >>= 1;
            fRow <<= 1;
        }
        matrix[0] = (int) fRow;
        matrix[1] = (fRow - matrix[0]) >> 32;
        matrix[2] = (int) gRow;
        matrix[3] = (gRow - matrix[2]) >> 32;
        return delta;
    }

    /**
     * Multiplies (a, b) by the matrix and divides by 2^24 modulo the modulus. The multiple that makes the division exact
     * is centred, so a and b grow by at most half the modulus.
     */
    private void applyMatrix(int[] a, int[] b, int modulusInverse) {
        long aa = matrix[0];
        long ab = matrix[1];
        long ba = matrix[2];
        long bb = matrix[3];
        long aMultiple = (-(aa * a[0] + ab * b[0]) * modulusInverse) << SPARE_BITS >> SPARE_BITS;
        long bMultiple = (-(ba * a[0] + bb * b[0]) * modulusInverse) << SPARE_BITS >> SPARE_BITS;
        long aCarry = (aa * a[0] + ab * b[0] + aMultiple * modulus[0]) >> LIMB_BITS;
        long bCarry = (ba * a[0] + bb * b[0] + bMultiple * modulus[0]) >> LIMB_BITS;
        for (int i = 1; i <= width; i++) {
            aCarry += aa * a[i] + ab * b[i] + aMultiple * modulus[i];
            bCarry += ba * a[i] + bb * b[i] + bMultiple * modulus[i];
            a[i - 1] = (int) aCarry & LIMB_MASK;
            b[i - 1] = (int) bCarry & LIMB_MASK;
            aCarry >>= LIMB_BITS;
            bCarry >>= LIMB_BITS;
        }
        a[width] = (int) aCarry;
        b[width] = (int) bCarry;
    }

    @Declassified("a rejection decision: the candidate is dropped whole")
    private boolean gcdIsOne() {
        int sign = f[width] >> 31;
        int difference = (f[0] ^ ((sign & LIMB_MASK) | 1)) | (f[width] ^ sign);
        for (int i = 1; i < width; i++) {
            difference |= f[i] ^ (sign & LIMB_MASK);
        }
        return Verdict.isSet(ConstantTime.zeroMask(difference));
    }

    /** Brings the cofactor into [0, modulus) by non-restoring division. Under 1024 rounds left it below 2^9 moduli. */
    private void writeInverseTimesQ(WidePolynomial out) {
        scaleAndAdd(f[width] >> 31 | 1, 0);
        for (int bit = 8; bit >= 0; bit--) {
            scaleAndAdd(1, -(fCofactor[width] >> 31 | 1L) << bit);
        }
        scaleAndAdd(1, fCofactor[width] >>> 31);
        scaleAndAdd(ModQ.Q, 0);
        System.arraycopy(fCofactor, 0, out.limbs, out.start(0), width);
    }

    /** Multiplies fCofactor by {@code factor}, and adds {@code multiple} times the modulus. */
    private void scaleAndAdd(long factor, long multiple) {
        long carry = 0;
        for (int i = 0; i < width; i++) {
            carry += factor * fCofactor[i] + multiple * modulus[i];
            fCofactor[i] = (int) carry & LIMB_MASK;
            carry >>= LIMB_BITS;
        }
        fCofactor[width] = (int) (carry + factor * fCofactor[width]);
    }

    void wipe() {
        Arrays.fill(modulus, 0);
        Arrays.fill(f, 0);
        Arrays.fill(g, 0);
        Arrays.fill(fCofactor, 0);
        Arrays.fill(gCofactor, 0);

        Arrays.fill(matrix, 0);
    }
}
