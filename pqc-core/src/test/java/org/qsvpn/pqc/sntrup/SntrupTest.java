package org.qsvpn.pqc.sntrup;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.qsvpn.pqc.DecapsulationKey;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.Secret;

class SntrupTest {
    @ParameterizedTest
    @EnumSource
    void aBatchHoldsTheKeysOfAsManySingleCalls(Sntrup set) throws GeneralSecurityException {
        List<DecapsulationKey> batch = set.generateBatch(seeded());
        assertEquals(32, batch.size());
        SecureRandom random = seeded();
        for (DecapsulationKey key : batch) {
            assertArrayEquals(
                    set.generate(random).encoded().exposeCopy(), key.encoded().exposeCopy());
        }
    }

    @ParameterizedTest
    @EnumSource
    void aChangedCiphertextIsHashedWithRho(Sntrup set) throws GeneralSecurityException {
        DecapsulationKey key = set.generate(seeded());
        byte[] sk = key.encoded().exposeCopy();
        byte[] rho = Arrays.copyOfRange(sk, sk.length - 32 - smallSize(set), sk.length - 32);
        byte[] sent = key.publicKey().encapsulate(seeded()).ciphertext();
        for (int at : new int[] {0, 500, sent.length - 33, sent.length - 32, sent.length - 1}) {
            byte[] changed = sent.clone();
            changed[at] ^= 1;
            assertArrayEquals(
                    hash(0, hash(3, rho), changed), key.decapsulate(changed).exposeCopy());
        }
    }

    @ParameterizedTest
    @EnumSource
    void refusesAPrivateKeyWithAChangeInAnyPartButRho(Sntrup set) throws GeneralSecurityException {
        byte[] sk = set.generate(seeded()).encoded().exposeCopy();
        for (int at : new int[] {
            0, smallSize(set) - 1, smallSize(set), 2 * smallSize(set) - 1, 2 * smallSize(set), sk.length - 1
        }) {
            for (int change : new int[] {1, 2, 3, 0x80}) {
                byte[] changed = sk.clone();
                changed[at] ^= (byte) change;
                assertThrows(EncodingException.class, () -> set.parsePrivateKey(Secret.copyOf(changed)));
            }
        }
    }

    private static int smallSize(Sntrup set) {
        return (set.privateKeySize() - set.publicKeySize() - 32) / 3;
    }

    private static byte[] hash(int purpose, byte[]... parts) throws GeneralSecurityException {
        MessageDigest digest = MessageDigest.getInstance("SHA-512");
        digest.update((byte) purpose);
        Arrays.stream(parts).forEach(digest::update);
        return Arrays.copyOf(digest.digest(), 32);
    }

    private static SecureRandom seeded() throws GeneralSecurityException {
        SecureRandom random = SecureRandom.getInstance("SHA1PRNG");
        random.setSeed(761);
        return random;
    }
}
