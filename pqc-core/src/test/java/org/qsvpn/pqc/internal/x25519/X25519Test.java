package org.qsvpn.pqc.internal.x25519;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.spec.NamedParameterSpec;
import java.security.spec.XECPrivateKeySpec;
import java.security.spec.XECPublicKeySpec;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import javax.crypto.KeyAgreement;
import org.junit.jupiter.api.Test;
import org.qsvpn.testing.SeededRandom;

class X25519Test {
    private static final BigInteger NINE = BigInteger.valueOf(9);
    private static final BigInteger P = Field25519Test.P;

    private final SeededRandom random = new SeededRandom(4);

    @Test
    void iteratesToTheValuesOfRfc7748() {
        byte[] k = bytes(NINE);
        byte[] u = k;
        for (int i = 1; i <= 1000; i++) {
            byte[] next = agree(k, u);
            u = k;
            k = next;
            if (i == 1) {
                assertEquals(
                        "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079",
                        HexFormat.of().formatHex(k));
            }
        }
        assertEquals(
                "684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51",
                HexFormat.of().formatHex(k));
    }

    @Test
    void agreesWithTheJdkOnTheCurveAndItsTwist() throws Exception {
        for (int i = 0; i < 200; i++) {
            byte[] k = random.bytes(32);
            byte[] before = k.clone();
            BigInteger u = new BigInteger(1, random.bytes(32));
            assertArrayEquals(jdk(k, u.clearBit(255)), agree(k, bytes(u)));
            assertArrayEquals(jdk(k, NINE), X25519.publicKey(k));
            assertArrayEquals(before, k);
        }
    }

    @Test
    void theTableAgreesWithTheLadderOnEveryRunOfDigits() {
        for (int fill = 0; fill < 256; fill++) {
            byte[] k = new byte[32];
            Arrays.fill(k, (byte) fill);
            byte[] byTable = new byte[32];
            BasePointTable.scalarMultiply(X25519.clamp(k), byTable);
            assertArrayEquals(agree(k, bytes(NINE)), byTable);
        }
    }

    @Test
    void reducesACoordinateOfPOrMore() {
        byte[] k = random.bytes(32);
        for (int u = 2; u < 19; u++) {
            assertArrayEquals(agree(k, bytes(BigInteger.valueOf(u))), agree(k, bytes(P.add(BigInteger.valueOf(u)))));
        }
    }

    @Test
    void reportsPointsOfSmallOrder() {
        BigInteger orderEight =
                new BigInteger("325606250916557431795983626356110631294008115727848805560023387167927233504");
        for (BigInteger u : List.of(
                BigInteger.ZERO,
                BigInteger.ONE,
                P.subtract(BigInteger.ONE),
                P,
                P.add(BigInteger.ONE),
                orderEight,
                orderEight.modInverse(P))) {
            assertThrows(GeneralSecurityException.class, () -> jdk(random.bytes(32), u));
            assertFalse(X25519.sharedSecret(random.bytes(32), bytes(u), new byte[32]));
        }
    }

    @Test
    void refusesOtherLengths() {
        byte[] right = bytes(NINE);
        for (byte[] wrong : List.of(new byte[0], new byte[31], new byte[33])) {
            assertThrows(IllegalArgumentException.class, () -> X25519.publicKey(wrong));
            assertThrows(IllegalArgumentException.class, () -> X25519.sharedSecret(wrong, right, new byte[32]));
            assertThrows(IllegalArgumentException.class, () -> X25519.sharedSecret(right, wrong, new byte[32]));
            assertThrows(IllegalArgumentException.class, () -> X25519.sharedSecret(right, right, wrong));
        }
    }

    private static byte[] agree(byte[] k, byte[] u) {
        byte[] out = new byte[32];
        assertTrue(X25519.sharedSecret(k, u, out));
        return out;
    }

    private static byte[] jdk(byte[] k, BigInteger u) throws GeneralSecurityException {
        KeyFactory factory = KeyFactory.getInstance("X25519");
        KeyAgreement agreement = KeyAgreement.getInstance("X25519");
        agreement.init(factory.generatePrivate(new XECPrivateKeySpec(NamedParameterSpec.X25519, k)));
        agreement.doPhase(factory.generatePublic(new XECPublicKeySpec(NamedParameterSpec.X25519, u)), true);
        return agreement.generateSecret();
    }

    private static byte[] bytes(BigInteger u) {
        byte[] bytes = new byte[32];
        for (int i = 0; i < 32; i++) {
            bytes[i] = u.shiftRight(8 * i).byteValue();
        }
        return bytes;
    }
}
