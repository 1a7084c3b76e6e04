package org.qsvpn.pqc.internal.slhdsa;

import static org.qsvpn.pqc.internal.slhdsa.SlhDsaParameters.bytesFor;

/** The leaves that a message digest picks (FIPS 205, Algorithm 19, lines 6 to 10). A verifier computes them too. */
final class Digest {
    private final int[] forsLeaves;
    private final long[] trees;
    private final int[] leaves;

    Digest(SlhDsaParameters p, byte[] digest) {
        forsLeaves = new int[p.k];
        for (int i = 0; i < p.k; i++) {
            forsLeaves[i] = (i << p.a) + (int) bitsBefore(digest, (i + 1) * p.a, p.a);
        }
        int treeEnd = bytesFor(p.k * p.a) + bytesFor(p.h - p.hPrime);
        trees = new long[p.d];
        leaves = new int[p.d];
        trees[0] = bitsBefore(digest, Byte.SIZE * treeEnd, p.h - p.hPrime);
        leaves[0] = (int) bitsBefore(digest, Byte.SIZE * p.m, p.hPrime);
        for (int layer = 1; layer < p.d; layer++) {
            trees[layer] = trees[layer - 1] >>> p.hPrime;
            leaves[layer] = (int) trees[layer - 1] & ((1 << p.hPrime) - 1);
        }
    }

    /** Reads the big-endian number of {@code count} bits that ends before bit {@code end}. */
    private static long bitsBefore(byte[] bytes, int end, int count) {
        long value = 0;
        for (int bit = end - count; bit < end; bit++) {
            value = (value << 1) | ((bytes[bit >> 3] >> (~bit & 7)) & 1);
        }
        return value;
    }

    /** Returns the leaf that a FORS tree opens, counted from the first leaf of the first tree. */
    int forsLeaf(int tree) {
        return forsLeaves[tree];
    }

    long tree(int layer) {
        return trees[layer];
    }

    int leaf(int layer) {
        return leaves[layer];
    }

    /** Returns a new address in the key pair that signs on a layer. The FORS key has the address of layer 0's. */
    Address address(int layer, int type) {
        return new Address(layer, trees[layer], type).keyPair(leaves[layer]);
    }
}
