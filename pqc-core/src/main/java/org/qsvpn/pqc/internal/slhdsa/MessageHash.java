package org.qsvpn.pqc.internal.slhdsa;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.qsvpn.pqc.internal.Streams;
import org.qsvpn.pqc.internal.keccak.Keccak;
import org.qsvpn.pqc.internal.message.JdkDigests;

/** The two functions that read the message (FIPS 205, section 11): an object is H_msg under way, and PRF_msg is static. */
abstract class MessageHash implements Streams.Sink {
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
        String name = p.usesSha512() ? "HmacSHA512" : "HmacSHA256";
        try {
            Mac mac = Mac.getInstance(name);
            mac.init(new SecretKeySpec(sk, p.n, p.n, name));
            mac.update(optRand, 0, p.n);
            mac.update(message, 0, length);
            return Arrays.copyOf(mac.doFinal(), p.n);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("no installed security provider offers " + name, e);
        }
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
            this.hash = JdkDigests.named(p.usesSha512() ? "SHA-512" : "SHA-256");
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
