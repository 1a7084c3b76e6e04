package org.qsvpn.pqc.internal.falcon;

import static org.qsvpn.pqc.internal.falcon.ModQ.Q;

/** The NTT's constants, centred and in Montgomery form. They are powers of psi = 7, whose order modulo q is 2048. */
final class NttRoots {
    private static final int PSI = 7;
    private static final int MAX_N = 1024;

    /** Entry n / (2 half) + b is for block b of the forward layer whose blocks have 2 half values. */
    static final int[] FORWARD = new int[MAX_N];

    /** Entry half + j is for pair j of each block of the inverse layer whose blocks have 2 half values. */
    static final int[] INVERSE = new int[MAX_N];

    /** Entry n + j turns the cyclic inverse into the negacyclic one, divides by n and cancels one Montgomery product. */
    static final int[] UNTWIST = new int[2 * MAX_N];

    static {
        int[] powers = new int[2 * MAX_N];
        for (int i = 0, power = ModQ.R; i < powers.length; i++, power = power * PSI % Q) {
            powers[i] = power > Q / 2 ? power - Q : power;
        }
        for (int i = 1; i < MAX_N; i++) {
            FORWARD[i] = powers[Integer.reverse(i) >>> 22];
        }
        for (int half = 1; half < MAX_N; half *= 2) {
            for (int j = 0; j < half; j++) {
                INVERSE[half + j] = powers[-j * (MAX_N / half) & (2 * MAX_N - 1)];
            }
        }
        for (int n = MAX_N / 2; n <= MAX_N; n *= 2) {
            for (int j = 0; j < n; j++) {
                UNTWIST[n + j] = ModQ.center(powers[-j * (MAX_N / n) & (2 * MAX_N - 1)] * ((1 << 16) / n) % Q);
            }
        }
    }

    private NttRoots() {}
}
