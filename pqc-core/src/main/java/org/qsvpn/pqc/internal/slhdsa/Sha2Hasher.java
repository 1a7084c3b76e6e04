package org.qsvpn.pqc.internal.slhdsa;

import java.nio.ByteBuffer;
import java.security.DigestException;
import java.security.MessageDigest;
import java.util.Arrays;
import org.qsvpn.pqc.internal.message.JdkDigests;

/**
 * The hashes of the SHA-2 sets (FIPS 205, 11.2), one at a time, by the JDK. It hashes the block of PK.seed again each
 * time, as the JDK can resume from a saved state only by allocating a copy.
 */
final class Sha2Hasher extends Hasher {
    private final Function oneNode;
    private final Function manyNodes;

    Sha2Hasher(SlhDsaParameters p, byte[] pk) {
        super(p);
        oneNode = new Function("SHA-256", Sha256Lanes.BLOCK_SIZE, pk, p.n);
        manyNodes = p.usesSha512() ? new Function("SHA-512", Sha512Lanes.BLOCK_SIZE, pk, p.n) : oneNode;
    }

    @Override
    void hash(Address adrs, byte[] in, int inOffset, int nodes, byte[] out, int outOffset) {
        Function function = nodes == 1 ? oneNode : manyNodes;
        System.arraycopy(function.digest(adrs, in, inOffset, nodes * p.n), 0, out, outOffset, p.n);
    }

    @Override
    void wipe() {
        oneNode.wipe();
        manyNodes.wipe();
    }

    /** SHA-x(PK.seed || zeros to the end of the block || ADRSc || M). */
    private static final class Function {
        private final MessageDigest hash;
        private final int blockSize;
        private final byte[] prefix;
        private final ByteBuffer prefixWords;
        private final byte[] digest;

        Function(String name, int blockSize, byte[] pk, int n) {
            this.hash = JdkDigests.named(name);
            this.blockSize = blockSize;
            this.prefix = new byte[blockSize + 3 * Long.BYTES];
            this.prefixWords = ByteBuffer.wrap(prefix);
            this.digest = new byte[blockSize / 2];
            System.arraycopy(pk, 0, prefix, 0, n);
        }

        byte[] digest(Address adrs, byte[] in, int offset, int length) {
            for (int i = 0; i < 3; i++) {
                prefixWords.putLong(blockSize + i * Long.BYTES, adrs.compressedWord(i));
            }
            hash.update(prefix, 0, blockSize + Address.COMPRESSED_SIZE);
            hash.update(in, offset, length);
            try {
                hash.digest(digest, 0, digest.length);
            } catch (DigestException e) {
                throw new IllegalStateException("the provider's SHA-2 digest does not have the standard length", e);
            }
            return digest;
        }

        /** The JDK keeps the last block of a finished digest until it is reset. */
        void wipe() {
            hash.reset();
            Arrays.fill(digest, (byte) 0);
        }
    }
}
