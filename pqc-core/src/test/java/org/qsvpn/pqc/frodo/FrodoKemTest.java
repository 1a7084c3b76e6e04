package org.qsvpn.pqc.frodo;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.qsvpn.pqc.DecapsulationKey;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.internal.keccak.Keccak;
import org.qsvpn.testing.SeededRandom;

/** What the known answers cannot show. */
class FrodoKemTest {
    /** The lowest bits of c1 and c2 leave the message as it was, so only the comparison can notice them. */
    @ParameterizedTest
    @EnumSource(names = {"FRODO_640_AES", "FRODO_976_AES", "FRODO_1344_AES"})
    void aChangedCiphertextIsHashedWithS(FrodoKem set) throws EncodingException {
        DecapsulationKey key = set.generate(new SeededRandom(1));
        byte[] valid = key.publicKey().encapsulate(new SeededRandom(2)).ciphertext();
        int c2 = set.publicKeySize() - 16;
        int salt = valid.length - 2 * set.secretSize();
        for (int at : new int[] {0, 1, c2 - 1, c2, salt - 1, salt, valid.length - 1}) {
            byte[] changed = valid.clone();
            changed[at] ^= 1;
            Keccak expected = set.securityCategory() == 1 ? Keccak.shake128() : Keccak.shake256();
            expected.absorb(changed).absorb(key.encoded().exposeCopy(), 0, set.secretSize());
            assertArrayEquals(
                    expected.squeeze(set.secretSize()), key.decapsulate(changed).exposeCopy(), "byte " + at);
        }
    }

    @Test
    void refusesAPrivateKeyWhosePartsDisagree() {
        FrodoKem set = FrodoKem.FRODO_640_AES;
        byte[] valid = set.generate(new SeededRandom(3)).encoded().exposeCopy();
        int sT = 16 + set.publicKeySize();
        // seedA, B, S and pkh; then the top bit of an entry of S, which vanishes modulo q.
        int[][] changes = {{16, 1}, {sT - 1, 1}, {sT, 1}, {valid.length - 1, 1}, {sT + 1, 0x80}};
        for (int[] change : changes) {
            byte[] sk = valid.clone();
            sk[change[0]] ^= (byte) change[1];
            assertEquals(
                    EncodingException.Reason.INCONSISTENT,
                    assertThrows(EncodingException.class, () -> set.parsePrivateKey(Secret.take(sk)))
                            .reason());
        }
    }
}
