package org.qsvpn.pqc.internal.slhdsa;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.qsvpn.pqc.EncodingException.Reason.INCONSISTENT;
import static org.qsvpn.pqc.EncodingException.Reason.WRONG_LENGTH;

import java.util.Arrays;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.slhdsa.SlhDsa;
import org.qsvpn.testing.SeededRandom;

class SlhDsaKeyTest {
    @ParameterizedTest
    @EnumSource
    void rejectsPublicKeyOfAnyOtherLength(SlhDsa set) throws Exception {
        for (int length = 0; length < 200; length++) {
            byte[] key = new byte[length];
            if (length == set.publicKeySize()) {
                assertEquals(set, set.parsePublicKey(key).algorithm());
            } else {
                rejects(WRONG_LENGTH, () -> set.parsePublicKey(key));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = ".*F")
    void rejectsPrivateKeyOfAnyOtherLength(SlhDsa set) {
        byte[] valid = set.generate(new SeededRandom(1)).encoded().exposeCopy();
        for (int length = 0; length < 200; length++) {
            Secret key = Secret.take(Arrays.copyOf(valid, length));
            if (length != valid.length) {
                rejects(WRONG_LENGTH, () -> set.parsePrivateKey(key));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = ".*F")
    void rejectsPrivateKeyWithWrongRoot(SlhDsa set) throws Exception {
        var key = set.generate(new SeededRandom(1));
        assertEquals(key.publicKey(), set.parsePrivateKey(key.encoded()).publicKey());
        int n = set.privateKeySize() / 4;
        // SK.seed, PK.seed, and both ends of PK.root.
        for (int i : new int[] {0, 2 * n, 3 * n, 4 * n - 1}) {
            byte[] changed = key.encoded().exposeCopy();
            changed[i] ^= 1;
            rejects(INCONSISTENT, () -> set.parsePrivateKey(Secret.copyOf(changed)));
        }
    }

    private static void rejects(EncodingException.Reason reason, Executable parse) {
        assertEquals(reason, assertThrows(EncodingException.class, parse).reason());
    }
}
