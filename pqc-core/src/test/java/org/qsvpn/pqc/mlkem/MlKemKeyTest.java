package org.qsvpn.pqc.mlkem;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.qsvpn.pqc.EncodingException.Reason.INCONSISTENT;
import static org.qsvpn.pqc.EncodingException.Reason.OUT_OF_RANGE;
import static org.qsvpn.pqc.EncodingException.Reason.WRONG_LENGTH;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.qsvpn.pqc.DecapsulationKey;
import org.qsvpn.pqc.Encapsulation;
import org.qsvpn.pqc.EncapsulationKey;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.Secret;
import org.qsvpn.testing.SeededRandom;

@ParameterizedClass
@EnumSource(MlKem.class)
class MlKemKeyTest {
    private final MlKem set;
    private final DecapsulationKey key;
    private final byte[] ek;
    private final byte[] dk;
    private final int vectorSize;

    MlKemKeyTest(MlKem set) {
        this.set = set;
        key = set.generate(new SeededRandom(1));
        ek = key.publicKey().encoded();
        dk = key.encoded().exposeCopy();
        vectorSize = ek.length - 32;
    }

    @Test
    void publicKeysAreEqualExactlyIfTheirBytesAre() throws Exception {
        assertEquals(key.publicKey(), set.parsePublicKey(ek));
        assertNotEquals(key.publicKey(), set.generate(new SeededRandom(2)).publicKey());
    }

    @Test
    void rejectsPublicKeysOfAnyOtherLength() {
        for (int length : otherLengths(ek.length)) {
            assertRefused(WRONG_LENGTH, () -> set.parsePublicKey(Arrays.copyOf(ek, length)));
        }
    }

    @Test
    void rejectsPrivateKeysAndSeedsOfAnyOtherLength() {
        for (int length : otherLengths(dk.length)) {
            assertRefused(WRONG_LENGTH, () -> parsePrivate(Arrays.copyOf(dk, length)));
        }
        for (int length : otherLengths(64)) {
            assertRefused(WRONG_LENGTH, () -> set.fromSeed(Secret.copyOf(new byte[length])));
        }
    }

    @Test
    void rejectsPublicCoefficientOfQOrMore() throws EncodingException {
        for (int index = 0; index < vectorSize * 8 / 12; index++) {
            int at = index;
            assertRefused(OUT_OF_RANGE, () -> set.parsePublicKey(withCoefficient(ek, at, 3329)));
            assertRefused(OUT_OF_RANGE, () -> set.parsePublicKey(withCoefficient(ek, at, 4095)));
            byte[] greatest = withCoefficient(ek, at, 3328);
            assertArrayEquals(greatest, set.parsePublicKey(greatest).encoded());
        }
    }

    @Test
    void rejectsCoefficientOfQInEitherHalfOfAPrivateKey() throws GeneralSecurityException {
        byte[] badPublicHalf = withPublicKey(withCoefficient(ek, 5, 3329));
        assertRefused(OUT_OF_RANGE, () -> parsePrivate(badPublicHalf));
        assertRefused(OUT_OF_RANGE, () -> parsePrivate(withCoefficient(dk, vectorSize * 8 / 12 - 1, 3329)));
    }

    @Test
    void rejectsAWrongKeyHash() {
        for (int at = dk.length - 64; at < dk.length - 32; at++) {
            byte[] changed = dk.clone();
            changed[at] ^= 1;
            assertRefused(INCONSISTENT, () -> parsePrivate(changed));
        }
    }

    @Test
    void rejectsASecretVectorThatDoesNotFitThePublicKey() throws GeneralSecurityException {
        byte[] otherPublicKey =
                withPublicKey(set.generate(new SeededRandom(2)).publicKey().encoded());
        assertRefused(INCONSISTENT, () -> parsePrivate(otherPublicKey));
        for (int index = 0; index < vectorSize * 8 / 12; index += 255) {
            byte[] changedS = withCoefficient(dk, index, 0);
            byte[] changedT = withPublicKey(withCoefficient(ek, index, 0));
            assertRefused(INCONSISTENT, () -> parsePrivate(changedS));
            assertRefused(INCONSISTENT, () -> parsePrivate(changedT));
        }
    }

    @Test
    void anImportedKeyDecapsulatesAndHasNoSeed() throws GeneralSecurityException {
        DecapsulationKey imported = parsePrivate(withPublicKey(ek));
        Encapsulation sent = key.publicKey().encapsulate();
        assertTrue(imported.decapsulate(sent.ciphertext()).matches(sent.secret()));
        assertEquals(key.publicKey(), imported.publicKey());
        assertArrayEquals(dk, imported.encoded().exposeCopy());
        assertTrue(imported.seed().isEmpty());
        assertArrayEquals(
                new SeededRandom(1).bytes(64), key.seed().orElseThrow().exposeCopy());
    }

    @Test
    void aKeySharesNoArrayWithItsCaller() throws EncodingException {
        byte[] given = ek.clone();
        EncapsulationKey parsed = set.parsePublicKey(given);
        Arrays.fill(given, (byte) 0);
        Arrays.fill(parsed.encoded(), (byte) 0);
        assertArrayEquals(ek, parsed.encoded());
    }

    @Test
    void aClosedKeyGivesNothingSecret() {
        byte[] ciphertext = key.publicKey().encapsulate().ciphertext();
        key.close();
        assertThrows(IllegalStateException.class, () -> key.decapsulate(ciphertext));
        assertThrows(IllegalStateException.class, key::encoded);
        assertThrows(IllegalStateException.class, key::seed);
        assertArrayEquals(ek, key.publicKey().encoded());
    }

    private DecapsulationKey parsePrivate(byte[] encoded) throws EncodingException {
        return set.parsePrivateKey(Secret.copyOf(encoded));
    }

    /** Returns dk with this public key in it, and the right hash of it. */
    private byte[] withPublicKey(byte[] publicKey) throws GeneralSecurityException {
        byte[] changed = dk.clone();
        System.arraycopy(publicKey, 0, changed, vectorSize, publicKey.length);
        System.arraycopy(MessageDigest.getInstance("SHA3-256").digest(publicKey), 0, changed, dk.length - 64, 32);
        return changed;
    }

    private static byte[] withCoefficient(byte[] encoded, int index, int value) {
        byte[] changed = encoded.clone();
        for (int bit = 0; bit < 12; bit++) {
            int at = 12 * index + bit;
            changed[at / 8] = (byte) ((changed[at / 8] & ~(1 << (at % 8))) | (value >> bit & 1) << (at % 8));
        }
        return changed;
    }

    private static int[] otherLengths(int size) {
        return new int[] {0, size - 32, size - 1, size + 1, size + 384, size + 768};
    }

    private static void assertRefused(EncodingException.Reason reason, Executable parse) {
        assertEquals(reason, assertThrows(EncodingException.class, parse).reason());
    }
}
