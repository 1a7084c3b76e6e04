package org.qsvpn.pqc.internal.slhdsa;

/** The tree walks that XMSS and FORS share. */
final class MerkleTree {
    private MerkleTree() {}

    /**
     * Hashes 2^height leaves, in place, until the first node is their root (Algorithms 9 and 15), and writes one leaf's
     * authentication path on the way (Algorithms 10 and 16).
     *
     * @param leaf that leaf's index in its address: FORS numbers the leaves of all its trees in one run
     */
    static void reduce(Hasher hasher, Address adrs, byte[] nodes, int height, int leaf, byte[] path, int pathOffset) {
        int n = hasher.p.n;
        int firstLeaf = leaf & (-1 << height);
        for (int z = 1; z <= height; z++) {
            int sibling = ((leaf - firstLeaf) >> (z - 1)) ^ 1;
            System.arraycopy(nodes, sibling * n, path, pathOffset + (z - 1) * n, n);
            for (int i = 0; i < 1 << (height - z); i++) {
                hasher.queueHash(adrs.node(z, (firstLeaf >> z) + i), nodes, 2 * i * n, 2, nodes, i * n);
            }
            hasher.flush();
        }
    }

    /** Puts the node with this index and its sibling side by side in {@code pair}, in the order of the tree. */
    static void pairUp(int n, int index, byte[] nodes, int nodeOffset, byte[] path, int siblingOffset, byte[] pair) {
        System.arraycopy(nodes, nodeOffset, pair, (index & 1) * n, n);
        System.arraycopy(path, siblingOffset, pair, (~index & 1) * n, n);
    }
}
