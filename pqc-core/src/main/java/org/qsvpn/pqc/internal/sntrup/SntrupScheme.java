package org.qsvpn.pqc.internal.sntrup;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Arrays;
import org.qsvpn.pqc.Encapsulation;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.internal.ConstantTime;
import org.qsvpn.pqc.internal.Declassified;
import org.qsvpn.pqc.internal.Enforces;
import org.qsvpn.pqc.internal.SecretFlow;
import org.qsvpn.pqc.internal.Sensitive;
import org.qsvpn.pqc.internal.kem.ByteKem;
import org.qsvpn.pqc.internal.kem.Wipe;

/** One set of Streamlined NTRU Prime. A private key is f, v, the public key, rho, and the public key's hash. */
public final class SntrupScheme implements ByteKem {
    /** The size of a hash, and so of a shared secret. */
    public static final int HASH_SIZE = 32;

    // The first byte of each hash's input. A rejection has 0.
    private static final int SESSION = 1;
    private static final int CONFIRMATION = 2;
    private static final int PLAINTEXT = 3;
    private static final int PUBLIC_KEY = 4;

    private final SntrupCore core;
    private final int pkAt;
    private final int rhoAt;
    private final int pkHashAt;

    public SntrupScheme(int p, int q, int w) {
        this.core = new SntrupCore(p, q, w);
        this.pkAt = 2 * core.smallSize;
        this.rhoAt = pkAt + core.general.size;
        this.pkHashAt = rhoAt + core.smallSize;
    }

    public int publicKeySize() {
        return core.general.size;
    }

    public int privateKeySize() {
        return pkHashAt + HASH_SIZE;
    }

    public int ciphertextSize() {
        return core.rounded.size + HASH_SIZE;
    }

    @Override
    public byte[] keyGen(SecureRandom random) {
        return keyGen(1, random)[0];
    }

    /** Returns the keys that {@code count} single calls would, for one inversion in R/q. */
    @SecretFlow
    public byte[][] keyGen(int count, SecureRandom random) {
        byte[][] keys = new byte[count][privateKeySize()];
        int[][] f = new int[count][];
        int[][] g = new int[count][];
        int[] v = new int[core.p];
        byte[] rho = new byte[core.smallSize];
        for (int i = 0; i < count; i++) {
            g[i] = core.drawUnit(random, v);
            f[i] = Sampling.ofWeight(core.p, core.w, random);
            random.nextBytes(rho);
            core.writeSmall(f[i], keys[i], 0);
            core.writeSmall(v, keys[i], core.smallSize);
            System.arraycopy(rho, 0, keys[i], rhoAt, rho.length);
        }
        int[][] fInverse = Inversion.ofAll(f, core.q);
        for (int i = 0; i < count; i++) {
            core.writePublicKey(g[i], fInverse[i], keys[i], pkAt);
            System.arraycopy(hash(PUBLIC_KEY, publicKeyOf(keys[i])), 0, keys[i], pkHashAt, HASH_SIZE);
            Wipe.all(f[i], g[i], fInverse[i]);
        }
        Wipe.all(v);
        Wipe.all(rho);
        return keys;
    }

    @Override
    @Declassified("it is the public key")
    public byte[] publicKeyOf(byte[] sk) {
        return Arrays.copyOfRange(sk, pkAt, rhoAt);
    }

    @Override
    @SecretFlow
    public boolean isConsistent(@Sensitive byte[] sk) {
        byte[] pk = publicKeyOf(sk);
        int[] f = core.readSmall(sk, 0);
        int[] v = core.readSmall(sk, core.smallSize);
        int sound = core.consistencyMask(f, v, pk) & ConstantTime.equalMask(hash(PUBLIC_KEY, pk), pkHash(sk));
        int usedBits = 2 * (core.p % 4);
        sound &= ConstantTime.zeroMask(((sk[core.smallSize - 1] | sk[pkAt - 1]) & 0xFF) >> usedBits);
        Wipe.all(f, v);
        return ConstantTime.isAccepted(sound);
    }

    @Override
    @SecretFlow
    public Encapsulation encaps(byte[] pk, SecureRandom random) {
        byte[] ciphertext = new byte[ciphertextSize()];
        byte[] rHash = hide(Sampling.ofWeight(core.p, core.w, random), pk, hash(PUBLIC_KEY, pk), ciphertext);
        byte[] secret = hash(SESSION, rHash, ciphertext);
        Wipe.all(rHash);
        return new Encapsulation(Secret.take(secret), ciphertext);
    }

    @Override
    @SecretFlow
    @Enforces(
            @Enforces.Check(
                    rule =
                            "NTRU Prime: a ciphertext that differs anywhere from its re-encryption gives the secret of rho",
                    test = "SntrupTest.aChangedCiphertextIsHashedWithRho"))
    public byte[] decaps(@Sensitive byte[] sk, byte[] pk, byte[] ciphertext) {
        int[] f = core.readSmall(sk, 0);
        int[] v = core.readSmall(sk, core.smallSize);
        byte[] again = new byte[ciphertext.length];
        byte[] rHash = hide(core.decrypt(ciphertext, f, v), pk, pkHash(sk), again);
        byte[] rho = Arrays.copyOfRange(sk, rhoAt, pkHashAt);
        byte[] rhoHash = hash(PLAINTEXT, rho);
        int valid = ConstantTime.equalMask(ciphertext, again);
        ConstantTime.copyIf(~valid, rhoHash, rHash);
        byte[] secret = hash(SESSION & valid, rHash, ciphertext);
        Wipe.all(f, v);
        Wipe.all(again, rHash, rho, rhoHash);
        return secret;
    }

    /** Hide: fills in the ciphertext, wipes r, and returns its hash. */
    private byte[] hide(int[] r, byte[] pk, byte[] pkHash, byte[] ciphertext) {
        core.encrypt(r, pk, ciphertext);
        byte[] encoded = new byte[core.smallSize];
        core.writeSmall(r, encoded, 0);
        byte[] rHash = hash(PLAINTEXT, encoded);
        byte[] confirmation = hash(CONFIRMATION, rHash, pkHash);
        System.arraycopy(confirmation, 0, ciphertext, core.rounded.size, HASH_SIZE);
        Wipe.all(r);
        Wipe.all(encoded, confirmation);
        return rHash;
    }

    private byte[] pkHash(byte[] sk) {
        return Arrays.copyOfRange(sk, pkHashAt, pkHashAt + HASH_SIZE);
    }

    private static byte[] hash(int purpose, byte[]... parts) {
        MessageDigest sha512 = newSha512();
        sha512.update((byte) purpose);
        for (byte[] part : parts) {
            sha512.update(part);
        }
        byte[] whole = sha512.digest();
        byte[] hash = Arrays.copyOf(whole, HASH_SIZE);
        // This clears its buffer.
        sha512.reset();
        Wipe.all(whole);
        return hash;
    }

    private static MessageDigest newSha512() {
        try {
            return MessageDigest.getInstance("SHA-512");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("the JDK lacks SHA-512", e);
        }
    }
}
