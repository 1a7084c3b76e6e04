package org.qsvpn.pqc.internal.slhdsa;

/** ADRS (FIPS 205, 4.2): which hash of the whole structure is meant. Callers change the last words in place. */
final class Address {
    static final int WOTS_HASH = 0;
    static final int WOTS_PK = 1;
    static final int TREE = 2;
    static final int FORS_TREE = 3;
    static final int FORS_ROOTS = 4;
    static final int WOTS_PRF = 5;
    static final int FORS_PRF = 6;

    static final int SIZE = 32;

    /** The size of ADRSc, which the SHA-2 sets use (11.2). */
    static final int COMPRESSED_SIZE = 22;

    private final int layer;
    private final long tree;
    private final int type;
    private int keyPair;
    private int chainOrHeight;
    private int stepOrIndex;

    Address(int layer, long tree, int type) {
        this.layer = layer;
        this.tree = tree;
        this.type = type;
    }

    Address keyPair(int index) {
        keyPair = index;
        return this;
    }

    /** Sets the chain address and the hash address of a WOTS+ hash. */
    Address chain(int chain, int step) {
        chainOrHeight = chain;
        stepOrIndex = step;
        return this;
    }

    /** Sets the height and the index of a tree's node, which take the same two words. */
    Address node(int height, int index) {
        return chain(height, index);
    }

    void nextStep() {
        stepOrIndex++;
    }

    /** Returns bytes 8 i to 8 i + 7 of ADRS, big-endian. */
    long word(int i) {
        return switch (i) {
            case 0 -> (long) layer << 32;
            case 1 -> tree;
            case 2 -> ((long) type << 32) | keyPair;
            default -> ((long) chainOrHeight << 32) | stepOrIndex;
        };
    }

    /** Returns bytes 8 i to 8 i + 7 of ADRSc, big-endian. The last word ends in two zero bytes that are not its own. */
    long compressedWord(int i) {
        return switch (i) {
            case 0 -> ((long) layer << 56) | (tree >>> 8);
            case 1 -> (tree << 56) | ((long) type << 48) | ((long) keyPair << 16) | (chainOrHeight >>> 16);
            default -> word(3) << 16;
        };
    }
}
