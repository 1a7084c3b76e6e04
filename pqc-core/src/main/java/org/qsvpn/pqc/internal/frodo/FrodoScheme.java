package org.qsvpn.pqc.internal.frodo;

import static org.qsvpn.pqc.internal.frodo.FrodoParameters.N_BAR;
import static org.qsvpn.pqc.internal.frodo.FrodoParameters.SEED_A_SIZE;

import java.security.SecureRandom;
import java.util.Arrays;
import org.qsvpn.pqc.Encapsulation;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.internal.ConstantTime;
import org.qsvpn.pqc.internal.Declassified;
import org.qsvpn.pqc.internal.Enforces;
import org.qsvpn.pqc.internal.SecretFlow;
import org.qsvpn.pqc.internal.Sensitive;
import org.qsvpn.pqc.internal.keccak.Keccak;
import org.qsvpn.pqc.internal.kem.ByteKem;
import org.qsvpn.pqc.internal.kem.Wipe;

/** One set of FrodoKEM. A private key is s, the public key, S transposed as 16-bit entries, and pkh. */
public final class FrodoScheme implements ByteKem {
    private static final int KEY_NOISE = 0x5F;
    private static final int ENCRYPTION_NOISE = 0x96;

    private final FrodoParameters set;
    private final FrodoPke pke;
    private final int size;
    private final int entries;
    private final int sTAt;
    private final int pkhAt;
    private final int saltAt;

    public FrodoScheme(FrodoParameters set, boolean aes) {
        this.set = set;
        this.pke = new FrodoPke(set, aes);
        this.size = set.secretSize;
        this.entries = set.n * N_BAR;
        this.sTAt = size + SEED_A_SIZE + set.packedSize;
        this.pkhAt = sTAt + Short.BYTES * entries;
        this.saltAt = set.packedSize + N_BAR * set.logQ;
    }

    public int publicKeySize() {
        return SEED_A_SIZE + set.packedSize;
    }

    public int privateKeySize() {
        return pkhAt + size;
    }

    public int ciphertextSize() {
        return saltAt + 2 * size;
    }

    public int secretSize() {
        return size;
    }

    @Override
    @SecretFlow
    public byte[] keyGen(SecureRandom random) {
        // s, seedSE and z.
        byte[] coins = new byte[3 * size + SEED_A_SIZE];
        random.nextBytes(coins);
        byte[] seedA = seedA(coins);
        Keccak noise = shake().absorbByte(KEY_NOISE).absorb(coins, size, 2 * size);
        short[] sT = pke.sample(noise, entries);
        short[] b = pke.sample(noise, entries);
        pke.addAS(seedA, sT, b);

        byte[] sk = new byte[privateKeySize()];
        System.arraycopy(coins, 0, sk, 0, size);
        System.arraycopy(seedA, 0, sk, size, SEED_A_SIZE);
        Matrices.pack(b, 0, entries, set.logQ, sk, size + SEED_A_SIZE);
        for (int i = 0; i < entries; i++) {
            sk[sTAt + 2 * i] = (byte) sT[i];
            sk[sTAt + 2 * i + 1] = (byte) (sT[i] >> 8);
        }
        shake().absorb(sk, size, publicKeySize()).squeeze(sk, pkhAt, size);
        noise.wipe();
        Wipe.all(coins);
        Wipe.all(sT, b);
        return sk;
    }

    @Declassified("seedA is a part of the public key")
    private byte[] seedA(byte[] coins) {
        return finish(shake().absorb(coins, 3 * size, SEED_A_SIZE), SEED_A_SIZE);
    }

    @Override
    @Declassified("it is the public key")
    public byte[] publicKeyOf(byte[] sk) {
        return Arrays.copyOfRange(sk, size, sTAt);
    }

    /** The hash must be the public key's, and S and B - A S must lie within the error distribution's support. */
    @Override
    @SecretFlow
    public boolean isConsistent(@Sensitive byte[] sk) {
        byte[] pk = publicKeyOf(sk);
        int sound = ConstantTime.equalMask(pkh(pk), Arrays.copyOfRange(sk, pkhAt, sk.length));
        short[] sT = readST(sk);
        short[] minusE = pke.unpackB(pk);
        for (int i = 0; i < entries; i++) {
            minusE[i] = (short) -minusE[i];
        }
        pke.addAS(pk, sT, minusE);
        int unused = Integer.SIZE - set.logQ;
        for (int i = 0; i < entries; i++) {
            sound &= smallMask(sT[i]) & smallMask((minusE[i] << unused) >> unused);
        }
        Wipe.all(sT, minusE);
        return ConstantTime.isAccepted(sound);
    }

    private int smallMask(int error) {
        int largest = set.thresholds.length;
        return ~(ConstantTime.lessMask(largest, error) | ConstantTime.lessMask(error, -largest));
    }

    @Override
    @SecretFlow
    public Encapsulation encaps(byte[] pk, SecureRandom random) {
        // The message and the salt.
        byte[] coins = new byte[3 * size];
        random.nextBytes(coins);
        byte[] ciphertext = new byte[ciphertextSize()];
        System.arraycopy(coins, size, ciphertext, saltAt, 2 * size);
        byte[] k = encrypt(pk, pkh(pk), coins, ciphertext);
        byte[] secret = sharedSecret(ciphertext, k);
        Wipe.all(coins, k);
        return new Encapsulation(Secret.take(secret), ciphertext);
    }

    @Override
    @SecretFlow
    @Enforces(
            @Enforces.Check(
                    rule = "FrodoKEM: a ciphertext that differs anywhere from its re-encryption gives the secret of s",
                    test = "FrodoKemTest.aChangedCiphertextIsHashedWithS"))
    public byte[] decaps(@Sensitive byte[] sk, byte[] pk, byte[] ciphertext) {
        short[] sT = readST(sk);
        byte[] message = pke.decrypt(sT, ciphertext);
        // The copy brings the salt along.
        byte[] again = ciphertext.clone();
        byte[] k = encrypt(pk, Arrays.copyOfRange(sk, pkhAt, sk.length), message, again);
        ConstantTime.copyIf(~ConstantTime.equalMask(ciphertext, again), sk, k);
        byte[] secret = sharedSecret(ciphertext, k);
        Wipe.all(sT);
        Wipe.all(message, again, k);
        return secret;
    }

    /** Fills in a ciphertext that already holds its salt, and returns k. */
    private byte[] encrypt(byte[] pk, byte[] pkh, byte[] message, byte[] ciphertext) {
        Keccak seeds = shake().absorb(pkh).absorb(message, 0, size).absorb(ciphertext, saltAt, 2 * size);
        byte[] seedSE = seeds.squeeze(2 * size);
        Keccak noise = shake().absorbByte(ENCRYPTION_NOISE).absorb(seedSE);
        pke.encrypt(pk, message, noise, ciphertext);
        noise.wipe();
        Wipe.all(seedSE);
        return finish(seeds, size);
    }

    private short[] readST(byte[] sk) {
        short[] sT = new short[entries];
        for (int i = 0; i < entries; i++) {
            sT[i] = (short) ((sk[sTAt + 2 * i] & 0xFF) | (sk[sTAt + 2 * i + 1] << 8));
        }
        return sT;
    }

    private byte[] pkh(byte[] pk) {
        return shake().absorb(pk).squeeze(size);
    }

    private byte[] sharedSecret(byte[] ciphertext, byte[] k) {
        return finish(shake().absorb(ciphertext).absorb(k), size);
    }

    private Keccak shake() {
        return set == FrodoParameters.N640 ? Keccak.shake128() : Keccak.shake256();
    }

    private static byte[] finish(Keccak sponge, int length) {
        byte[] output = sponge.squeeze(length);
        sponge.wipe();
        return output;
    }
}
