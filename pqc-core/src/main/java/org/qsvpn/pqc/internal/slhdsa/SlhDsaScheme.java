package org.qsvpn.pqc.internal.slhdsa;

import java.util.Arrays;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.BadSignatureException;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.internal.Declassified;
import org.qsvpn.pqc.internal.Enforces;
import org.qsvpn.pqc.internal.Enforces.Check;
import org.qsvpn.pqc.internal.SecretFlow;
import org.qsvpn.pqc.internal.Sensitive;

/** The internal functions of FIPS 205, section 9. A private key is SK.seed, SK.prf, PK.seed, PK.root, of n bytes each. */
public final class SlhDsaScheme {
    private SlhDsaScheme() {}

    /** slh_keygen_internal (Algorithm 18): returns the private key that starts with the 3n bytes of {@code seeds}. */
    @SecretFlow
    public static byte[] keyGenInternal(SlhDsaParameters p, @Sensitive byte[] seeds) {
        if (seeds.length != 3 * p.n) {
            throw new IllegalArgumentException(p.wrongLength("key's seed material", 3 * p.n, seeds.length));
        }
        byte[] sk = Arrays.copyOf(seeds, 4 * p.n);
        System.arraycopy(root(p, sk), 0, sk, 3 * p.n, p.n);
        return sk;
    }

    @Declassified("the root is a part of the public key")
    private static byte[] root(SlhDsaParameters p, byte[] sk) {
        Hasher hasher = Hasher.create(p, publicKey(p, sk), p.hashesPerTree());
        Wots wots = new Wots(hasher);
        try {
            return Arrays.copyOf(new Xmss(hasher, wots).build(sk, p.d - 1, 0, 0, new byte[p.hPrime * p.n], 0), p.n);
        } finally {
            hasher.wipe();
            wots.wipe();
        }
    }

    /** Returns PK.seed || PK.root. */
    @Declassified("the second half of a private key is the public key")
    public static byte[] publicKey(SlhDsaParameters p, byte[] sk) {
        return Arrays.copyOfRange(sk, 2 * p.n, 4 * p.n);
    }

    /** Checks a public key. Every string of the right length is one. */
    @Enforces(
            @Check(
                    rule = "FIPS 205, 3.1: a public key has 2n bytes",
                    test = "SlhDsaKeyTest.rejectsPublicKeyOfAnyOtherLength"))
    public static void checkPublicKey(SlhDsaParameters p, byte[] pk) throws EncodingException {
        if (pk.length != 2 * p.n) {
            throw new EncodingException(
                    EncodingException.Reason.WRONG_LENGTH, p.wrongLength("public key", 2 * p.n, pk.length));
        }
    }

    /** Checks a private key. */
    @SecretFlow
    @Enforces({
        @Check(
                rule = "FIPS 205, 3.1: a private key has 4n bytes",
                test = "SlhDsaKeyTest.rejectsPrivateKeyOfAnyOtherLength"),
        @Check(
                rule = "FIPS 205, 3.1: a private key's PK.root follows from its SK.seed and PK.seed",
                test = "SlhDsaKeyTest.rejectsPrivateKeyWithWrongRoot")
    })
    public static void checkPrivateKey(SlhDsaParameters p, @Sensitive byte[] sk) throws EncodingException {
        if (sk.length != 4 * p.n) {
            throw new EncodingException(
                    EncodingException.Reason.WRONG_LENGTH, p.wrongLength("private key", 4 * p.n, sk.length));
        }
        if (!Arrays.equals(root(p, sk), 0, p.n, publicKey(p, sk), p.n, 2 * p.n)) {
            throw new EncodingException(
                    EncodingException.Reason.INCONSISTENT, "the private key's root does not match its seeds");
        }
    }

    /** slh_sign_internal (Algorithm 19) on the caller's thread. Without {@code addrnd} it is deterministic. */
    public static byte[] signInternal(SlhDsaParameters p, byte[] messagePrime, byte[] sk, byte @Nullable [] addrnd) {
        if (sk.length != 4 * p.n || (addrnd != null && addrnd.length != p.n)) {
            throw new IllegalArgumentException("a private key has 4n bytes and addrnd has n, where n is " + p.n);
        }
        return sign(p, messagePrime, messagePrime.length, sk, addrnd, null);
    }

    /** slh_sign_internal of the first {@code length} bytes of {@code messagePrime}. */
    @SecretFlow
    public static byte[] sign(
            SlhDsaParameters p,
            byte[] messagePrime,
            int length,
            @Sensitive byte[] sk,
            @Sensitive byte @Nullable [] addrnd,
            @Nullable Executor executor) {
        byte[] pk = publicKey(p, sk);
        byte[] r = published(MessageHash.randomizer(p, sk, addrnd == null ? pk : addrnd, messagePrime, length));
        MessageHash hash = MessageHash.start(p, r, pk);
        hash.update(messagePrime, 0, length);
        byte[] signature = Arrays.copyOf(r, p.signatureSize());
        new Signing(p, sk, pk, hash.finish(), signature).sign(executor);
        return signature;
    }

    @Declassified("R starts the signature")
    private static byte[] published(byte[] r) {
        return r;
    }

    /** slh_verify_internal (Algorithm 20). */
    public static void verifyInternal(SlhDsaParameters p, byte[] messagePrime, byte[] signature, byte[] pk)
            throws BadSignatureException {
        if (pk.length != 2 * p.n) {
            throw new IllegalArgumentException(p.wrongLength("public key", 2 * p.n, pk.length));
        }
        SlhDsaVerification verification = new SlhDsaVerification(p, signature, pk);
        verification.update(messagePrime, 0, messagePrime.length);
        verification.finish();
    }
}
