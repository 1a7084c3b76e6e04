package org.qsvpn.pqc.internal.slhdsa;

import java.util.Arrays;

/** FORS, the few-time signature of the message digest (FIPS 205, section 8). */
final class Fors {
    private final SlhDsaParameters p;
    private final Hasher hasher;
    private final Digest digest;
    private byte[] nodes = new byte[0];

    Fors(Hasher hasher, Digest digest) {
        this.p = hasher.p;
        this.hasher = hasher;
        this.digest = digest;
    }

    /** One tree's part of fors_sign (Algorithm 16). Returns an array that starts with its root, until the next call. */
    byte[] signTree(byte[] sk, int tree, byte[] signature) {
        int leaves = 1 << p.a;
        int first = tree << p.a;
        int leaf = digest.forsLeaf(tree);
        if (nodes.length == 0) {
            nodes = new byte[leaves * p.n];
        }
        Address secret = digest.address(0, Address.FORS_PRF);
        for (int i = 0; i < leaves; i++) {
            hasher.queueF(secret.node(0, first + i), sk, 0, nodes, i * p.n);
        }
        hasher.flush();
        System.arraycopy(nodes, (leaf - first) * p.n, signature, p.forsOffset(tree), p.n);
        Address adrs = digest.address(0, Address.FORS_TREE);
        for (int i = 0; i < leaves; i++) {
            hasher.queueF(adrs.node(0, first + i), nodes, i * p.n, nodes, i * p.n);
        }
        hasher.flush();
        MerkleTree.reduce(hasher, adrs, nodes, p.a, leaf, signature, p.forsOffset(tree) + p.n);
        return nodes;
    }

    /** fors_pkFromSig (Algorithm 17), climbing all k trees in step. */
    void recoverKey(byte[] signature, byte[] key) {
        byte[] roots = new byte[p.k * p.n];
        byte[] pair = new byte[2 * p.n];
        Address adrs = digest.address(0, Address.FORS_TREE);
        for (int tree = 0; tree < p.k; tree++) {
            hasher.queueF(adrs.node(0, digest.forsLeaf(tree)), signature, p.forsOffset(tree), roots, tree * p.n);
        }
        hasher.flush();
        for (int z = 0; z < p.a; z++) {
            for (int tree = 0; tree < p.k; tree++) {
                int index = digest.forsLeaf(tree) >> z;
                MerkleTree.pairUp(p.n, index, roots, tree * p.n, signature, p.forsOffset(tree) + (1 + z) * p.n, pair);
                hasher.queueHash(adrs.node(z + 1, index >> 1), pair, 0, 2, roots, tree * p.n);
            }
            hasher.flush();
        }
        compress(roots, key);
    }

    /** Hashes the k roots to the public key, at the start of {@code key}. */
    void compress(byte[] roots, byte[] key) {
        hasher.hash(digest.address(0, Address.FORS_ROOTS), roots, 0, p.k, key, 0);
    }

    void wipe() {
        Arrays.fill(nodes, (byte) 0);
    }
}
