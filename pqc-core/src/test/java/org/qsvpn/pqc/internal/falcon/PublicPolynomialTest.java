package org.qsvpn.pqc.internal.falcon;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.qsvpn.pqc.internal.falcon.Plain.Q;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import org.junit.jupiter.api.Test;
import org.qsvpn.pqc.BadSignatureException;
import org.qsvpn.pqc.falcon.Falcon;

/** Chooses (s1, s2) first, and then the public key under which they sign the message. */
class PublicPolynomialTest {
    private static final byte[] MESSAGE = {1, 2, 3};

    @Test
    void acceptsTheBoundAndRejectsOneMore() throws GeneralSecurityException {
        verifyWithSquaredNorm(Falcon.FALCON_512, 34_034_726);
        verifyWithSquaredNorm(Falcon.FALCON_1024, 70_265_242);
        assertMismatch(Falcon.FALCON_512, 34_034_727);
        assertMismatch(Falcon.FALCON_1024, 70_265_243);
    }

    @Test
    void rejectsNormsThatWrapAnInt() {
        assertMismatch(Falcon.FALCON_512, (1L << 31) + 5_000_000);
        assertMismatch(Falcon.FALCON_512, (1L << 32) + 5_000_000);
    }

    private static void assertMismatch(Falcon set, long squaredNorm) {
        BadSignatureException e =
                assertThrows(BadSignatureException.class, () -> verifyWithSquaredNorm(set, squaredNorm));
        assertEquals(BadSignatureException.Reason.MISMATCH, e.reason());
    }

    private static void verifyWithSquaredNorm(Falcon set, long squaredNorm) throws GeneralSecurityException {
        FalconParameters parameters = FalconParameters.valueOf(set.name());
        int[] s2 = new int[parameters.n];
        s2[0] = -1000;
        int inverse =
                BigInteger.valueOf(s2[0]).modInverse(BigInteger.valueOf(Q)).intValue();
        StringBuilder key = new StringBuilder(Plain.bits(parameters.logN, 8));
        long left = squaredNorm - 1000 * 1000;
        for (int c : Plain.hashToPoint(new byte[40], MESSAGE, parameters.n)) {
            int s1 = Math.min(Q / 2, (int) Math.sqrt((double) left)) * (c % 2 == 0 ? 1 : -1);
            left -= (long) s1 * s1;
            key.append(Plain.bits(Math.floorMod((c - s1) * inverse, Q), 14));
        }
        assertEquals(0, left);
        set.parsePublicKey(Plain.bytes(key.toString())).verify(MESSAGE, Plain.signature(parameters, Plain.codes(s2)));
    }
}
