package org.qsvpn.pqc.falcon;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.qsvpn.pqc.EncodingException.Reason.MALFORMED;
import static org.qsvpn.pqc.EncodingException.Reason.OUT_OF_RANGE;
import static org.qsvpn.pqc.EncodingException.Reason.UNSUPPORTED;
import static org.qsvpn.pqc.EncodingException.Reason.WRONG_LENGTH;

import java.math.BigInteger;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.SigningKey;
import org.qsvpn.pqc.VerifyingKey;
import org.qsvpn.testing.SeededRandom;

class FalconKeyTest {
    @ParameterizedTest
    @EnumSource
    void privateKeyGivesItsPublicKey(Falcon set) throws EncodingException {
        SigningKey key = set.generate(new SeededRandom(1));
        SigningKey parsed = set.parsePrivateKey(key.encoded());
        VerifyingKey publicKey = set.parsePublicKey(key.publicKey().encoded());
        assertTrue(parsed.encoded().matches(key.encoded()));
        assertEquals(publicKey, parsed.publicKey());
        assertEquals(publicKey.hashCode(), key.publicKey().hashCode());
        assertNotEquals(publicKey, set.generate(new SeededRandom(2)).publicKey());
        assertEquals(set, parsed.algorithm());
        assertEquals(set.publicKeySize(), publicKey.encoded().length);
        assertEquals(set.privateKeySize(), key.encoded().length());
        assertEquals(set.standardName() + " private key", key.toString());
        assertTrue(key.seed().isEmpty());
        assertRefused(UNSUPPORTED, () -> set.fromSeed(Secret.copyOf(new byte[48])));
    }

    @Test
    void keysOfTheTwoFormsAreNotEqual() throws EncodingException {
        byte[] encoded = publicKey(Falcon.FALCON_512);
        assertNotEquals(Falcon.FALCON_512.parsePublicKey(encoded), Falcon.FALCON_PADDED_512.parsePublicKey(encoded));
    }

    @ParameterizedTest
    @EnumSource
    void rejectsPublicKeyOfWrongLength(Falcon set) {
        byte[] encoded = publicKey(set);
        for (int length : new int[] {0, 1, encoded.length - 1, encoded.length + 1, 897 + 1793 - encoded.length}) {
            assertRefused(WRONG_LENGTH, () -> set.parsePublicKey(Arrays.copyOf(encoded, length)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void rejectsWrongPublicKeyHeader(Falcon set) {
        byte[] encoded = publicKey(set);
        for (int i = 1; i < 256; i++) {
            encoded[0]++;
            assertRefused(MALFORMED, () -> set.parsePublicKey(encoded));
        }
    }

    @ParameterizedTest
    @EnumSource
    void rejectsCoefficientEqualToQ(Falcon set) throws EncodingException {
        int n = (set.publicKeySize() - 1) * 8 / 14;
        for (int fromEnd : new int[] {0, 1, 2, 3, n - 1}) {
            byte[] largest = withCoefficient(set, fromEnd, 12288);
            assertArrayEquals(largest, set.parsePublicKey(largest).encoded());
            assertRefused(OUT_OF_RANGE, () -> set.parsePublicKey(withCoefficient(set, fromEnd, 12289)));
            assertRefused(OUT_OF_RANGE, () -> set.parsePublicKey(withCoefficient(set, fromEnd, 16383)));
        }
    }

    private static byte[] withCoefficient(Falcon set, int fromEnd, int value) {
        BigInteger header =
                BigInteger.valueOf(set.securityCategory() == 1 ? 9 : 10).shiftLeft(8 * (set.publicKeySize() - 1));
        return header.or(BigInteger.valueOf(value).shiftLeft(14 * fromEnd)).toByteArray();
    }

    @ParameterizedTest
    @EnumSource
    void rejectsPrivateKeyOfWrongLength(Falcon set) {
        byte[] encoded = set.generate(new SeededRandom(1)).encoded().exposeCopy();
        for (int length : new int[] {0, 1, encoded.length - 1, encoded.length + 1, 1281 + 2305 - encoded.length}) {
            assertRefused(WRONG_LENGTH, () -> set.parsePrivateKey(Secret.take(Arrays.copyOf(encoded, length))));
        }
    }

    @ParameterizedTest
    @EnumSource
    void rejectsWrongPrivateKeyHeader(Falcon set) {
        byte[] encoded = set.generate(new SeededRandom(1)).encoded().exposeCopy();
        for (int i = 1; i < 256; i++) {
            encoded[0]++;
            assertRefused(MALFORMED, () -> set.parsePrivateKey(Secret.copyOf(encoded)));
        }
    }

    @Test
    void rejectsPrivateKeyWithAnyByteChanged() {
        byte[] encoded =
                Falcon.FALCON_512.generate(new SeededRandom(1)).encoded().exposeCopy();
        for (int at = 0; at < encoded.length; at++) {
            byte[] changed = encoded.clone();
            changed[at] ^= (byte) (1 << (at % 8));
            assertThrows(EncodingException.class, () -> Falcon.FALCON_512.parsePrivateKey(Secret.take(changed)));
        }
    }

    private static byte[] publicKey(Falcon set) {
        return withCoefficient(set, 5, 77);
    }

    private static void assertRefused(EncodingException.Reason reason, Executable parse) {
        assertEquals(reason, assertThrows(EncodingException.class, parse).reason());
    }
}
