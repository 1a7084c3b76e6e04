package org.qsvpn.pqc.internal.slhdsa;

import java.security.MessageDigest;
import java.util.Arrays;
import org.qsvpn.pqc.internal.Streams;
import org.qsvpn.pqc.internal.keccak.Keccak;
import org.qsvpn.pqc.internal.message.JdkDigests;

/** The two functions that read the message (FIPS 205, section 11): an object is H_msg under way, and PRF_msg is static. */
abstract class MessageHash implements Streams.Sink {
    private static final byte INNER_PAD = 0x36;
    private static final byte OUTER_PAD = 0x5C;

    /** Starts H_msg(R, PK.seed, PK.root, M'), for the R with which {@code signature} starts. */
    static MessageHash start(SlhDsaParameters p, byte[] signature, byte[] pk) {
        byte[] r = Arrays.copyOf(signature, p.n);
        MessageHash hash = p.shake ? new Shake(p) : new Sha2(p, r, pk);
        hash.update(r, 0, p.n);
        hash.update(pk, 0, pk.length);
        return hash;
    }

    abstract Digest finish();

    /** PRF_msg(SK.prf, opt_rand, M'), where M' is the first {@code length} bytes of {@code message}. */
    static byte[] randomizer(SlhDsaParameters p, byte[] sk, byte[] optRand, byte[] message, int length) {
        if (p.shake) {
            Keccak sponge = Keccak.shake256().absorb(sk, p.n, p.n).absorb(optRand, 0, p.n);
            byte[] r = sponge.absorb(message, 0, length).squeeze(p.n);
            sponge.wipe();
            return r;
        }
        // HMAC (FIPS 198-1), written out because the JDK's Mac and SecretKeySpec keep copies of the key.
        MessageDigest hash = newSha2(p);
        startKeyed(p, hash, sk, INNER_PAD);
        hash.update(optRand, 0, p.n);
        hash.update(message, 0, length);
        byte[] inner = hash.digest();
        startKeyed(p, hash, sk, OUTER_PAD);
        byte[] r = Arrays.copyOf(hash.digest(inner), p.n);
        hash.reset();
        return r;
    }

    private static void startKeyed(SlhDsaParameters p, MessageDigest hash, byte[] sk, byte pad) {
        byte[] block = new byte[p.usesSha512() ? Sha512Lanes.BLOCK_SIZE : Sha256Lanes.BLOCK_SIZE];
        Arrays.fill(block, pad);
        for (int i = 0; i < p.n; i++) {
            block[i] ^= sk[p.n + i];
        }
        hash.update(block);
        Arrays.fill(block, (byte) 0);
    }

    private static MessageDigest newSha2(SlhDsaParameters p) {
        return JdkDigests.named(p.usesSha512() ? "SHA-512" : "SHA-256");
    }

    private static final class Shake extends MessageHash {
        private final SlhDsaParameters p;
        private final Keccak sponge = Keccak.shake256();

        Shake(SlhDsaParameters p) {
            this.p = p;
        }

        @Override
        public void update(byte[] data, int offset, int length) {
            sponge.absorb(data, offset, length);
        }

        @Override
        Digest finish() {
            return new Digest(p, sponge.squeeze(p.m));
        }
    }

    /** MGF1(R || PK.seed || SHA-x(R || PK.seed || PK.root || M')). */
    private static final class Sha2 extends MessageHash {
        private final SlhDsaParameters p;
        private final byte[] r;
        private final byte[] pk;
        private final MessageDigest hash;

        Sha2(SlhDsaParameters p, byte[] r, byte[] pk) {
            this.p = p;
            this.r = r;
            this.pk = pk;
            this.hash = newSha2(p);
        }

        @Override
        public void update(byte[] data, int offset, int length) {
            hash.update(data, offset, length);
        }

        @Override
        Digest finish() {
            byte[] inner = hash.digest();
            byte[] mask = new byte[p.m];
            for (int counter = 0; counter * inner.length < p.m; counter++) {
                hash.update(r);
                hash.update(pk, 0, p.n);
                hash.update(inner);
                hash.update(new byte[] {0, 0, 0, (byte) counter});
                int done = counter * inner.length;
                System.arraycopy(hash.digest(), 0, mask, done, Math.min(inner.length, p.m - done));
            }
            return new Digest(p, mask);
        }
    }
}
