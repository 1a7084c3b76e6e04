package org.qsvpn.pqc.internal.slhdsa;

/** The XMSS trees that make up the hypertree (FIPS 205, sections 6 and 7). */
final class Xmss {
    private final SlhDsaParameters p;
    private final Hasher hasher;
    private final Wots wots;

    Xmss(Hasher hasher, Wots wots) {
        this.p = hasher.p;
        this.hasher = hasher;
        this.wots = wots;
    }

    /** Returns an array that starts with a tree's root (xmss_node, Algorithm 9), and writes the path of one leaf. */
    byte[] build(byte[] sk, int layer, long tree, int leaf, byte[] path, int pathOffset) {
        byte[] nodes = new byte[p.n << p.hPrime];
        wots.generateLeaves(sk, layer, tree, nodes);
        MerkleTree.reduce(hasher, new Address(layer, tree, Address.TREE), nodes, p.hPrime, leaf, path, pathOffset);
        return nodes;
    }

    /** xmss_pkFromSig (Algorithm 11): replaces the signed {@code node} with the root of the layer's tree. */
    void recoverRoot(Digest digest, int layer, byte[] signature, byte[] node) {
        wots.recoverKey(digest, layer, signature, node);
        Address adrs = new Address(layer, digest.tree(layer), Address.TREE);
        int leaf = digest.leaf(layer);
        byte[] pair = new byte[2 * p.n];
        for (int z = 0; z < p.hPrime; z++) {
            MerkleTree.pairUp(p.n, leaf >> z, node, 0, signature, p.pathOffset(layer) + z * p.n, pair);
            hasher.hash(adrs.node(z + 1, leaf >> (z + 1)), pair, 0, 2, node, 0);
        }
    }
}
