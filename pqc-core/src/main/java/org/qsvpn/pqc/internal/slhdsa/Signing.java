package org.qsvpn.pqc.internal.slhdsa;

import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.internal.Declassified;

/**
 * fors_sign and ht_sign (FIPS 205, Algorithms 16 and 12). The digest names every tree in advance, so each of the d XMSS
 * trees and k FORS trees is a task of its own. Only the WOTS+ signatures, of the roots, wait for them.
 */
final class Signing extends SharedTasks {
    private final SlhDsaParameters p;
    private final byte[] sk;
    private final byte[] pk;
    private final Digest digest;
    private final byte[] signature;
    private final byte[] forsRoots;

    /** Node j is what layer j signs: the FORS key, and then the root of the layer below. The last is PK.root. */
    private final byte[] signedNodes;

    Signing(SlhDsaParameters p, byte[] sk, byte[] pk, Digest digest, byte[] signature) {
        super(p.d + p.k);
        this.p = p;
        this.sk = sk;
        this.pk = pk;
        this.digest = digest;
        this.signature = signature;
        this.forsRoots = new byte[p.k * p.n];
        this.signedNodes = new byte[(p.d + 1) * p.n];
    }

    /** Writes all of the signature that follows R. */
    void sign(@Nullable Executor executor) {
        runAll(executor);
        Hasher hasher = Hasher.create(p, pk, p.d * p.len * 8);
        try {
            new Fors(hasher, digest).compress(forsRoots, signedNodes);
            new Wots(hasher).signLayers(sk, digest, published(signedNodes), signature);
        } finally {
            hasher.wipe();
        }
    }

    @Override
    void work(int first) {
        Hasher hasher = Hasher.create(p, pk, p.d * p.hashesPerTree());
        Wots wots = new Wots(hasher);
        Xmss xmss = new Xmss(hasher, wots);
        Fors fors = new Fors(hasher, digest);
        try {
            for (int task = first; task >= 0; task = claim()) {
                if (task < p.d) {
                    byte[] root =
                            xmss.build(sk, task, digest.tree(task), digest.leaf(task), signature, p.pathOffset(task));
                    System.arraycopy(root, 0, signedNodes, (task + 1) * p.n, p.n);
                } else {
                    int tree = task - p.d;
                    System.arraycopy(fors.signTree(sk, tree, signature), 0, forsRoots, tree * p.n, p.n);
                }
            }
        } finally {
            hasher.wipe();
            wots.wipe();
            fors.wipe();
        }
    }

    @Declassified("a verifier computes the FORS key and every root from the signature")
    private static byte[] published(byte[] nodes) {
        return nodes;
    }
}
