package org.qsvpn.pqc.internal.falcon;

/** Algorithm 11, ffSampling: replaces a target (t0, t1) by a nearby pair of integer polynomials (z0, z1). */
final class FastFourierSampler {
    /** A call on polynomials of m values finds t0 at 2m and t1 at 3m, and passes each, split, to the next call at m. */
    private final ComplexArray t;

    private final FalconKernel kernel;
    private final FalconTree tree;
    private final SamplerZ samplerZ;

    FastFourierSampler(FalconKernel kernel, FalconTree tree, SamplerZ samplerZ, ComplexArray t) {
        this.kernel = kernel;
        this.tree = tree;
        this.samplerZ = samplerZ;
        this.t = t;
    }

    void ffSampling(int node, int size) {
        if (size == 1) {
            sampleLeaves(node);
            return;
        }
        int half = size / 2;
        kernel.splitFft(t, 3 * size, size, half);
        ffSampling(tree.right(node, size), half);
        kernel.mergeFft(t, size, size, half);
        kernel.moveTarget(t, size, tree.nodes, node);
        kernel.splitFft(t, 2 * size, size, half);
        ffSampling(tree.left(node), half);
        kernel.mergeFft(t, size, 2 * size, half);
    }

    /** The same steps on polynomials of one value, which splits into its real and its imaginary part. */
    private void sampleLeaves(int node) {
        double[] re = t.re;
        double[] im = t.im;
        double z1Re = samplerZ.sample(re[3], tree.rightLeaf(node));
        double z1Im = samplerZ.sample(im[3], tree.rightLeaf(node));
        double errorRe = re[3] - z1Re;
        double errorIm = im[3] - z1Im;
        double lRe = tree.nodes.re[node];
        double lIm = tree.nodes.im[node];
        re[2] = samplerZ.sample(re[2] + (errorRe * lRe - errorIm * lIm), tree.leftLeaf(node));
        im[2] = samplerZ.sample(im[2] + (errorRe * lIm + errorIm * lRe), tree.leftLeaf(node));
        re[3] = z1Re;
        im[3] = z1Im;
    }
}
