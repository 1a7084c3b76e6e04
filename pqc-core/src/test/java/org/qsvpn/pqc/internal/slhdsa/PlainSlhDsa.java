package org.qsvpn.pqc.internal.slhdsa;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.qsvpn.pqc.internal.keccak.Keccak;

/** The hashes and the verifier of FIPS 205, one byte string at a time. Of the main code it shares only Table 2. */
public final class PlainSlhDsa {
    private final SlhDsaParameters p;
    private final byte[] pk;

    public PlainSlhDsa(SlhDsaParameters p, byte[] pk) {
        this.p = p;
        this.pk = pk;
    }

    /** Returns the 15 secret links of the chain that key generation walks last. */
    public byte[] lastChain(byte[] skSeed) throws GeneralSecurityException {
        int leaf = (1 << p.hPrime) - 1;
        byte[][] links = new byte[15][];
        links[0] = hash(address(p.d - 1, 0, 5, leaf, p.len - 1, 0), skSeed);
        for (int step = 1; step < links.length; step++) {
            links[step] = hash(address(p.d - 1, 0, 0, leaf, p.len - 1, step - 1), links[step - 1]);
        }
        return join(links);
    }

    static byte[] address(int layer, long tree, int type, int keyPair, int chainOrHeight, int stepOrIndex) {
        return ByteBuffer.allocate(32)
                .putInt(layer)
                .putInt(0)
                .putLong(tree)
                .putInt(type)
                .putInt(keyPair)
                .putInt(chainOrHeight)
                .putInt(stepOrIndex)
                .array();
    }

    /** F, H, T and PRF. */
    byte[] hash(byte[] adrs, byte[] message) throws GeneralSecurityException {
        byte[] seed = Arrays.copyOf(pk, p.n);
        if (p.shake) {
            return Keccak.shake256().absorb(join(seed, adrs, message)).squeeze(p.n);
        }
        boolean wide = p.n > 16 && message.length > p.n;
        byte[] compressed = join(slice(adrs, 3, 1), slice(adrs, 8, 8), slice(adrs, 19, 13));
        byte[] input = join(Arrays.copyOf(seed, wide ? 128 : 64), compressed, message);
        return Arrays.copyOf(
                MessageDigest.getInstance(wide ? "SHA-512" : "SHA-256").digest(input), p.n);
    }

    /** PRF_msg. */
    byte[] randomizer(byte[] prfKey, byte[] optRand, byte[] message) throws GeneralSecurityException {
        if (p.shake) {
            return Keccak.shake256().absorb(join(prfKey, optRand, message)).squeeze(p.n);
        }
        Mac mac = Mac.getInstance(p.n > 16 ? "HmacSHA512" : "HmacSHA256");
        mac.init(new SecretKeySpec(prfKey, mac.getAlgorithm()));
        return Arrays.copyOf(mac.doFinal(join(optRand, message)), p.n);
    }

    /** Algorithm 20, up to its comparison with PK.root. */
    byte[] recoverRoot(byte[] message, byte[] signature) throws GeneralSecurityException {
        ByteBuffer in = ByteBuffer.wrap(signature);
        ByteBuffer digest = ByteBuffer.wrap(messageDigest(take(in, p.n), message));
        int[] indices = digits(take(digest, (p.k * p.a + 7) / 8), p.a, p.k);
        long tree = lowBits(digest, p.h - p.hPrime);
        int leaf = (int) lowBits(digest, p.hPrime);
        byte[][] roots = new byte[p.k][];
        for (int i = 0; i < p.k; i++) {
            int index = (i << p.a) + indices[i];
            byte[] node = hash(address(0, tree, 3, leaf, 0, index), take(in, p.n));
            roots[i] = climb(address(0, tree, 3, leaf, 0, 0), node, index, p.a, in);
        }
        byte[] node = hash(address(0, tree, 4, leaf, 0, 0), join(roots));
        for (int layer = 0; layer < p.d; layer++) {
            node = climb(address(layer, tree, 2, 0, 0, 0), wotsKey(layer, tree, leaf, node, in), leaf, p.hPrime, in);
            leaf = (int) Long.remainderUnsigned(tree, 1 << p.hPrime);
            tree >>>= p.hPrime;
        }
        return node;
    }

    private byte[] messageDigest(byte[] r, byte[] message) throws GeneralSecurityException {
        if (p.shake) {
            return Keccak.shake256().absorb(join(r, pk, message)).squeeze(p.m);
        }
        MessageDigest sha = MessageDigest.getInstance(p.n > 16 ? "SHA-512" : "SHA-256");
        byte[] seed = join(r, Arrays.copyOf(pk, p.n), sha.digest(join(r, pk, message)));
        return join(sha.digest(join(seed, new byte[4])), sha.digest(join(seed, new byte[] {0, 0, 0, 1})));
    }

    private byte[] wotsKey(int layer, long tree, int leaf, byte[] signed, ByteBuffer in)
            throws GeneralSecurityException {
        int checksum =
                Arrays.stream(digits(signed, 4, 2 * p.n)).map(d -> 15 - d).sum() << 4;
        int[] starts = digits(join(signed, new byte[] {(byte) (checksum >> 8), (byte) checksum}), 4, p.len);
        byte[][] ends = new byte[p.len][];
        for (int i = 0; i < p.len; i++) {
            ends[i] = take(in, p.n);
            for (int step = starts[i]; step < 15; step++) {
                ends[i] = hash(address(layer, tree, 0, leaf, i, step), ends[i]);
            }
        }
        return hash(address(layer, tree, 1, leaf, 0, 0), join(ends));
    }

    private byte[] climb(byte[] adrs, byte[] leaf, int index, int height, ByteBuffer in)
            throws GeneralSecurityException {
        byte[] node = leaf;
        for (int z = 0; z < height; z++) {
            ByteBuffer.wrap(adrs).putInt(24, z + 1).putInt(28, index >> (z + 1));
            byte[] sibling = take(in, p.n);
            node = hash(adrs, (index >> z) % 2 == 0 ? join(node, sibling) : join(sibling, node));
        }
        return node;
    }

    /** Algorithm 4. */
    private static int[] digits(byte[] bytes, int bits, int count) {
        BigInteger all = new BigInteger(1, bytes);
        int[] digits = new int[count];
        Arrays.setAll(
                digits, i -> all.shiftRight(8 * bytes.length - (i + 1) * bits).intValue() & ((1 << bits) - 1));
        return digits;
    }

    private static long lowBits(ByteBuffer in, int bits) {
        return new BigInteger(1, take(in, (bits + 7) / 8))
                .mod(BigInteger.TWO.pow(bits))
                .longValue();
    }

    private static byte[] take(ByteBuffer in, int length) {
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    static byte[] slice(byte[] bytes, int offset, int length) {
        return Arrays.copyOfRange(bytes, offset, offset + length);
    }

    private static byte[] join(byte[]... parts) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            out.writeBytes(part);
        }
        return out.toByteArray();
    }
}
