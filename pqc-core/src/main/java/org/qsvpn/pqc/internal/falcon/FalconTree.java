package org.qsvpn.pqc.internal.falcon;

import java.util.Arrays;
import org.qsvpn.pqc.internal.Declassified;
import org.qsvpn.pqc.internal.Sensitive;

/**
 * The Falcon tree: Algorithm 9, ffLDL*, with its leaves normalised as in Algorithm 4. Every level holds n/2 complex
 * values, so the levels lie end to end, and a node is named by where its values start.
 */
final class FalconTree {
    /** The root, whose polynomial has n/2 values. */
    static final int ROOT = 0;

    /** The L10 of every inner node. */
    final ComplexArray nodes;

    /** 1 / sigma' of each leaf, from left to right. */
    @Sensitive
    private final double[] leaves;

    private final int levelSize;

    /** Decomposes the Gram matrix of a basis. */
    FalconTree(FalconKernel kernel, FalconParameters parameters, FourierBasis basis) {
        levelSize = parameters.n / 2;
        nodes = new ComplexArray(parameters.logN * levelSize);
        leaves = new double[parameters.n];
        // Holds G00 and G01 of each node of a level, side by side. They become D00 and D11, which split into the
        // children.
        ComplexArray gram = new ComplexArray(parameters.n);
        for (int j = 0; j < levelSize; j++) {
            gram.re[j] = basis.firstRowNorm(j);
            gram.re[levelSize + j] = basis.rowProductRe(j);
            gram.im[levelSize + j] = -basis.rowProductIm(j);
            ldl(gram, j, levelSize + j, basis.bigF.squaredMagnitude(j) + basis.bigG.squaredMagnitude(j), 0, ROOT + j);
        }
        for (int size = levelSize / 2, level = levelSize; size > 0; size /= 2, level += levelSize) {
            for (int at = 0; at < parameters.n; at += 2 * size) {
                kernel.splitFft(gram, at, at, size);
                for (int j = at; j < at + size; j++) {
                    // Below the root, G11 is G00.
                    ldl(gram, j, size + j, gram.re[j], gram.im[j], level + j - at / 2);
                }
            }
        }
        for (int j = 0; j < leaves.length; j++) {
            leaves[j] = squareRoot(gram.re[j]) * parameters.inverseSigma;
        }
        gram.wipe();
    }

    /** Returns the child that samples t0. */
    int left(int node) {
        return node + levelSize;
    }

    /** Returns the child that samples t1, of a node with {@code size} values. */
    int right(int node, int size) {
        return node + levelSize + size / 2;
    }

    /** Returns 1 / sigma' of the left leaf under a node of the last level. */
    double leftLeaf(int node) {
        return leaves[2 * (node & (levelSize - 1))];
    }

    /** Returns 1 / sigma' of the right leaf under a node of the last level. */
    double rightLeaf(int node) {
        return leaves[2 * (node & (levelSize - 1)) + 1];
    }

    void wipe() {
        nodes.wipe();
        Arrays.fill(leaves, 0);
    }

    /** Algorithm 8, LDL*, at one root. Writes L10 to the tree, and D11 over G01. D00 is G00. */
    private void ldl(ComplexArray gram, int at00, int at01, double g11Re, double g11Im, int at10) {
        double inverseNorm = reciprocal(gram.squaredMagnitude(at00));
        double inverseRe = gram.re[at00] * inverseNorm;
        double inverseIm = -gram.im[at00] * inverseNorm;
        double g01Re = gram.re[at01];
        double g01Im = gram.im[at01];
        double quotientRe = g01Re * inverseRe - g01Im * inverseIm;
        double quotientIm = g01Re * inverseIm + g01Im * inverseRe;
        gram.re[at01] = g11Re - (quotientRe * g01Re + quotientIm * g01Im);
        gram.im[at01] = g11Im - (quotientIm * g01Re - quotientRe * g01Im);
        nodes.re[at10] = quotientRe;
        nodes.im[at10] = -quotientIm;
    }

    @Declassified(value = "a floating-point division of secrets, once per key", scope = Declassified.Scope.BODY)
    private static double reciprocal(double x) {
        return 1 / x;
    }

    @Declassified(value = "a floating-point square root of secrets, once per key", scope = Declassified.Scope.BODY)
    private static double squareRoot(double x) {
        return Math.sqrt(x);
    }
}
