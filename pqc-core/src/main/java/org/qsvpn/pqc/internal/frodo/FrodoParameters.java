package org.qsvpn.pqc.internal.frodo;

/** The three dimensions of FrodoKEM (Tables 1, 2 and 4). Sizes are in bytes. */
@SuppressWarnings("ImmutableEnumChecker") // The table is never written.
public enum FrodoParameters {
    N640(640, 15, 2, 4643, 13363, 20579, 25843, 29227, 31145, 32103, 32525, 32689, 32745, 32762, 32766),
    N976(976, 16, 3, 5638, 15915, 23689, 28571, 31116, 32217, 32613, 32731, 32760, 32766),
    N1344(1344, 16, 4, 9142, 23462, 30338, 32361, 32725, 32765);

    /** The short side of every matrix but A. */
    static final int N_BAR = 8;

    static final int SEED_A_SIZE = 16;

    final int n;
    /** D: q is 2^D. */
    final int logQ;
    /** B: the message bits in one entry. */
    final int messageBits;
    /** The error distribution's cumulative table without its last entry, so that its length is the largest error. */
    final int[] thresholds;
    /** The size of the message, s, k, pkh and the shared secret. A salt and seedSE are twice as long. */
    final int secretSize;
    /** The size of a packed matrix of n by 8 entries. */
    final int packedSize;

    FrodoParameters(int n, int logQ, int messageBits, int... thresholds) {
        this.n = n;
        this.logQ = logQ;
        this.messageBits = messageBits;
        this.thresholds = thresholds;
        this.secretSize = messageBits * N_BAR;
        this.packedSize = logQ * n;
    }
}
