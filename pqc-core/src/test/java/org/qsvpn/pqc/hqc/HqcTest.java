package org.qsvpn.pqc.hqc;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.List;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.qsvpn.pqc.DecapsulationKey;
import org.qsvpn.pqc.Encapsulation;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.EncodingException.Reason;
import org.qsvpn.pqc.Secret;
import org.qsvpn.testing.SeededRandom;

/** The known answers are in kat-vectors, and what HQC shares with other KEMs is in ByteKeysTest. */
class HqcTest {
    private static final int SEED_SIZE = 32;
    private static final int SALT_SIZE = 16;

    private final SeededRandom random = new SeededRandom(1);

    /** The code corrects each of these changes, so only the comparison with the re-encryption can notice it. */
    @ParameterizedTest
    @EnumSource
    void aChangedCiphertextIsHashedWithSigma(Hqc set) throws GeneralSecurityException {
        DecapsulationKey key = set.generate(random);
        Encapsulation sent = key.publicKey().encapsulate(random);
        assertTrue(key.decapsulate(sent.ciphertext()).matches(sent.secret()));
        int v = 8 * (set.publicKeySize() - SEED_SIZE);
        int salt = 8 * (set.ciphertextSize() - SALT_SIZE);
        // The first and last bits of u, v and the salt. The last of u's bytes ends in padding.
        for (int bit : List.of(0, v - 8, v - 1, v, salt - 1, salt, salt + 8 * SALT_SIZE - 1)) {
            byte[] changed = flip(sent.ciphertext(), bit);
            assertArrayEquals(rejection(key, changed), key.decapsulate(changed).exposeCopy(), "bit " + bit);
        }
    }

    @ParameterizedTest
    @EnumSource
    void noiseAndAnotherKeysCiphertextAreHashedWithSigma(Hqc set) throws GeneralSecurityException {
        DecapsulationKey key = set.generate(random);
        byte[] foreign = set.generate(random).publicKey().encapsulate(random).ciphertext();
        for (byte[] c : List.of(foreign, random.bytes(foreign.length), new byte[foreign.length])) {
            assertArrayEquals(rejection(key, c), key.decapsulate(c).exposeCopy());
        }
    }

    @ParameterizedTest
    @CsvSource({"HQC_1, 17669", "HQC_3, 35851", "HQC_5, 57637"})
    void refusesAPublicKeyWithAnyPaddingBit(Hqc set, int n) throws EncodingException {
        byte[] ek = set.generate(random).publicKey().encoded();
        int padding = 8 * SEED_SIZE + n;
        byte[] other = flip(ek, padding - 1);
        assertArrayEquals(other, set.parsePublicKey(other).encoded());
        for (int bit = padding; bit < 8 * ek.length; bit++) {
            byte[] padded = flip(ek, bit);
            refused(Reason.MALFORMED, () -> set.parsePublicKey(padded));
        }
    }

    @ParameterizedTest
    @EnumSource
    void refusesAPrivateKeyWithAnyPartChanged(Hqc set) {
        byte[] sk = set.generate(random).encoded().exposeCopy();
        int ek = set.publicKeySize();
        // The public seed, s, its padding, the private seed, sigma and the seed.
        for (int at : List.of(0, SEED_SIZE, ek - 1, ek, ek + SEED_SIZE, sk.length - 1)) {
            refused(Reason.INCONSISTENT, () -> set.parsePrivateKey(Secret.take(flip(sk, 8 * at + 7))));
        }
    }

    /** J(H(ek), sigma, c) by the JDK's SHA-3. */
    private static byte[] rejection(DecapsulationKey key, byte[] c) throws GeneralSecurityException {
        byte[] ek = key.publicKey().encoded();
        byte[] sk = key.encoded().exposeCopy();
        MessageDigest sha3 = MessageDigest.getInstance("SHA3-256");
        sha3.update(ek);
        sha3.update(sha3.digest(new byte[] {1}));
        sha3.update(sk, ek.length + SEED_SIZE, sk.length - ek.length - 2 * SEED_SIZE);
        sha3.update(c);
        return sha3.digest(new byte[] {3});
    }

    private static byte[] flip(byte[] bytes, int bit) {
        byte[] changed = bytes.clone();
        changed[bit / 8] ^= (byte) (1 << (bit % 8));
        return changed;
    }

    private static void refused(Reason reason, Executable parse) {
        assertEquals(reason, assertThrows(EncodingException.class, parse).reason());
    }
}
