package org.qsvpn.pqc.internal.keccak;

/** What the step iota adds in each round. */
final class RoundConstants {
    static final int ROUNDS = 24;
    static final long[] IOTA = compute();

    private RoundConstants() {}

    /** FIPS 202, Algorithms 5 and 6: seven bits a round from the register with feedback x^8 + x^6 + x^5 + x^4 + 1. */
    private static long[] compute() {
        long[] constants = new long[ROUNDS];
        int register = 1;
        for (int round = 0; round < ROUNDS; round++) {
            for (int j = 0; j < 7; j++) {
                constants[round] |= (register & 1L) << ((1 << j) - 1);
                register = (register << 1) ^ ((register >> 7) * 0x171);
            }
        }
        return constants;
    }
}
