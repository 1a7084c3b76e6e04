package org.qsvpn.pqc.internal.slhdsa;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.qsvpn.pqc.BadSignatureException.Reason.MISMATCH;
import static org.qsvpn.pqc.BadSignatureException.Reason.WRONG_LENGTH;
import static org.qsvpn.pqc.internal.slhdsa.PlainSlhDsa.slice;
import static org.qsvpn.pqc.internal.slhdsa.SlhDsaParameters.SLH_DSA_SHA2_128F;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.qsvpn.pqc.BadSignatureException;
import org.qsvpn.testing.SeededRandom;

class SlhDsaVerificationTest {
    private static final byte[] MESSAGE = new SeededRandom(1).bytes(200);

    /** A wrong H_msg, split of the digest or address would pass a round trip, but not a verifier that shares no code. */
    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = ".*F")
    void signsWhatThePlainVerifierAccepts(SlhDsaParameters p) throws Exception {
        byte[] sk = key(p);
        byte[] addrnd = new SeededRandom(2).bytes(p.n);
        byte[] signature = SlhDsaScheme.signInternal(p, MESSAGE, sk, addrnd);
        PlainSlhDsa plain = new PlainSlhDsa(p, SlhDsaScheme.publicKey(p, sk));
        assertArrayEquals(plain.randomizer(slice(sk, p.n, p.n), addrnd, MESSAGE), slice(signature, 0, p.n));
        assertArrayEquals(slice(sk, 3 * p.n, p.n), plain.recoverRoot(MESSAGE, signature));
        SlhDsaScheme.verifyInternal(p, MESSAGE, signature, SlhDsaScheme.publicKey(p, sk));
    }

    /** Any bytes lead to some root, so this reaches the sets whose signing is slow. */
    @ParameterizedTest
    @EnumSource
    void findsTheRootThatThePlainVerifierFinds(SlhDsaParameters p) throws Exception {
        SeededRandom random = new SeededRandom(3);
        byte[] pk = random.bytes(2 * p.n);
        byte[] signature = random.bytes(p.signatureSize());
        SlhDsaVerification verification = new SlhDsaVerification(p, signature, pk);
        verification.update(MESSAGE, 0, MESSAGE.length);
        assertArrayEquals(new PlainSlhDsa(p, pk).recoverRoot(MESSAGE, signature), verification.recoverRoot());
    }

    @Test
    void rejectsSignatureOfAnyOtherLength() throws Exception {
        SlhDsaParameters p = SLH_DSA_SHA2_128F;
        byte[] sk = key(p);
        byte[] valid = SlhDsaScheme.signInternal(p, MESSAGE, sk, null);
        SlhDsaScheme.verifyInternal(p, MESSAGE, valid, SlhDsaScheme.publicKey(p, sk));
        for (int length = 0; length < valid.length + 100; length += length < valid.length - 200 ? 97 : 1) {
            if (length != valid.length) {
                rejects(WRONG_LENGTH, p, sk, Arrays.copyOf(valid, length));
            }
        }
    }

    /** PK.root enters the digest, so each signature is made under the changed key, and leads to the unchanged root. */
    @ParameterizedTest
    @EnumSource(names = {"SLH_DSA_SHA2_128F", "SLH_DSA_SHA2_192F", "SLH_DSA_SHA2_256F"})
    void comparesEveryByteOfTheRoot(SlhDsaParameters p) throws Exception {
        byte[] valid = key(p);
        for (int i = p.n == 16 ? 0 : p.n - 1; i < p.n; i++) {
            byte[] sk = valid.clone();
            sk[3 * p.n + i] ^= 1;
            byte[] signature = SlhDsaScheme.signInternal(p, MESSAGE, sk, null);
            PlainSlhDsa plain = new PlainSlhDsa(p, SlhDsaScheme.publicKey(p, sk));
            assertArrayEquals(slice(valid, 3 * p.n, p.n), plain.recoverRoot(MESSAGE, signature));
            rejects(MISMATCH, p, sk, signature);
        }
    }

    @Test
    void rejectsAChangeToAnyPart() {
        SlhDsaParameters p = SLH_DSA_SHA2_128F;
        byte[] sk = key(p);
        byte[] valid = SlhDsaScheme.signInternal(p, MESSAGE, sk, null);
        for (int i = valid.length - 1; i >= 0; i -= i < 200 ? 7 : 151) {
            byte[] changed = valid.clone();
            changed[i] ^= 1;
            rejects(MISMATCH, p, sk, changed);
        }
    }

    private static byte[] key(SlhDsaParameters p) {
        return SlhDsaScheme.keyGenInternal(p, new SeededRandom(205).bytes(3 * p.n));
    }

    private static void rejects(BadSignatureException.Reason reason, SlhDsaParameters p, byte[] sk, byte[] signature) {
        var refusal = assertThrows(
                BadSignatureException.class,
                () -> SlhDsaScheme.verifyInternal(p, MESSAGE, signature, SlhDsaScheme.publicKey(p, sk)));
        assertEquals(reason, refusal.reason());
    }
}
