package org.qsvpn.pqc.internal.falcon;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import org.qsvpn.pqc.SignatureOptions;
import org.qsvpn.pqc.SigningKey;
import org.qsvpn.pqc.falcon.Falcon;
import org.qsvpn.testing.SeededRandom;

/** Prints a digest of keys, signatures and every bit of a tree, for {@link SameBitsTest} to compare between JVMs. */
final class SameBitsProbe {
    /** Far more than one exercise allocates once C2 has compiled the vectors, and far less than before. */
    private static final int COMPILED_ALLOCATION = 24_000;

    private SameBitsProbe() {}

    /** With the argument "compiled", first runs the kernel until C2 has compiled it. */
    public static void main(String[] arguments) throws GeneralSecurityException {
        FalconKernel kernel = FalconKernels.SWITCH.select(0);
        if (arguments.length > 0) {
            runUntilCompiled(kernel);
        }
        System.out.print(digest(kernel));
    }

    static String digest(FalconKernel kernel) throws GeneralSecurityException {
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        for (Falcon set : List.of(Falcon.FALCON_512, Falcon.FALCON_1024)) {
            SeededRandom random = new SeededRandom(1);
            SigningKey key = set.generate(random);
            byte[] encoded = key.encoded().exposeCopy();
            byte[] signature = key.sign(encoded, SignatureOptions.DEFAULT.withRandom(random));
            set.parsePublicKey(key.publicKey().encoded()).verify(encoded, signature);
            digest.update(encoded);
            digest.update(key.publicKey().encoded());
            digest.update(signature);

            FalconParameters parameters = FalconParameters.valueOf(set.name());
            SecretBasis basis = new SecretBasis(parameters);
            basis.parse(encoded);
            FourierBasis fourier = new FourierBasis(parameters);
            fourier.transform(kernel, basis);
            FalconTree tree = new FalconTree(kernel, parameters, fourier);
            ByteBuffer bytes = ByteBuffer.allocate(Double.BYTES * (parameters.logN + 1) * parameters.n);
            DoubleBuffer doubles = bytes.asDoubleBuffer().put(tree.nodes.re).put(tree.nodes.im);
            for (int node = 0; node < parameters.n / 2; node++) {
                doubles.put(tree.leftLeaf(node)).put(tree.rightLeaf(node));
            }
            digest.update(bytes);
        }
        return HexFormat.of().formatHex(digest.digest()) + " " + FalconKernels.SWITCH.exercise(kernel);
    }

    private static void runUntilCompiled(FalconKernel kernel) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        for (int i = 0; i < 20_000; i++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            FalconKernels.SWITCH.exercise(kernel);
            if (threads.getCurrentThreadAllocatedBytes() - before < COMPILED_ALLOCATION) {
                if (kernel == Plain.SCALAR) {
                    throw new IllegalStateException("the vector twin is not in use");
                }
                return;
            }
        }
        throw new IllegalStateException("the vector twin still allocates");
    }
}
