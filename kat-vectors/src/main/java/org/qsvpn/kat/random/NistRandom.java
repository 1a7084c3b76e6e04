package org.qsvpn.kat.random;

import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * The generator of NIST's KAT files: SP 800-90A's AES-256 CTR_DRBG without a derivation function. Each draw ends with
 * an update, so one draw of 64 bytes differs from two of 32.
 */
public final class NistRandom extends SecureRandom {
    /** The size of a seed, and of the state: the key, then the counter. */
    public static final int SEED_SIZE = 48;

    private static final long serialVersionUID = 1L;
    private static final int KEY_SIZE = 32;
    private static final int BLOCK_SIZE = 16;

    private byte[] state = new byte[SEED_SIZE];

    /** Starts from a 48-byte seed. */
    public NistRandom(byte[] seed) {
        state = keyStream(SEED_SIZE);
        for (int i = 0; i < SEED_SIZE; i++) {
            state[i] ^= seed[i];
        }
    }

    /** Returns one draw. */
    public byte[] draw(int length) {
        byte[] drawn = new byte[length];
        nextBytes(drawn);
        return drawn;
    }

    @Override
    public void nextBytes(byte[] drawn) {
        int used = (drawn.length + BLOCK_SIZE - 1) / BLOCK_SIZE * BLOCK_SIZE;
        byte[] stream = keyStream(used + SEED_SIZE);
        System.arraycopy(stream, 0, drawn, 0, drawn.length);
        state = Arrays.copyOfRange(stream, used, used + SEED_SIZE);
    }

    /** The counter steps before each block, so CTR mode's first block is dropped. */
    private byte[] keyStream(int length) {
        try {
            Cipher aes = Cipher.getInstance("AES/CTR/NoPadding");
            aes.init(
                    Cipher.ENCRYPT_MODE,
                    new SecretKeySpec(state, 0, KEY_SIZE, "AES"),
                    new IvParameterSpec(state, KEY_SIZE, BLOCK_SIZE));
            return Arrays.copyOfRange(aes.doFinal(new byte[BLOCK_SIZE + length]), BLOCK_SIZE, BLOCK_SIZE + length);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("the JDK lacks AES", e);
        }
    }
}
