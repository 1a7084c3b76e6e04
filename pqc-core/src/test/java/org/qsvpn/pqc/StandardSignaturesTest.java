package org.qsvpn.pqc;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.qsvpn.pqc.SignatureOptions.DEFAULT;

import java.io.ByteArrayInputStream;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.qsvpn.pqc.mldsa.MlDsa;
import org.qsvpn.pqc.slhdsa.SlhDsa;
import org.qsvpn.testing.SeededRandom;

/** What ML-DSA and SLH-DSA promise alike through the public interfaces. */
class StandardSignaturesTest {
    private static final byte[] MESSAGE = new SeededRandom(1).bytes(40_000);
    private static final SignatureOptions FIXED = DEFAULT.withoutRandom();

    static List<SigningKey> keys() {
        return List.of(
                MlDsa.ML_DSA_65.generate(new SeededRandom(2)), SlhDsa.SLH_DSA_SHA2_128F.generate(new SeededRandom(2)));
    }

    @ParameterizedTest
    @MethodSource("keys")
    void hedgesUnlessAskedNotTo(SigningKey key) throws Exception {
        byte[] hedged = key.sign(MESSAGE);
        key.publicKey().verify(MESSAGE, hedged);
        assertFalse(Arrays.equals(hedged, key.sign(MESSAGE)));
        assertArrayEquals(key.sign(MESSAGE, FIXED), key.sign(MESSAGE, FIXED));
    }

    @ParameterizedTest
    @MethodSource("keys")
    void verifiesOnlyUnderTheSignersContextAndPreHash(SigningKey key) throws Exception {
        List<SignatureOptions> all = List.of(
                DEFAULT,
                DEFAULT.withContext(new byte[1]),
                DEFAULT.withContext(new byte[255]),
                DEFAULT.withPreHash(PreHash.SHA3_256),
                DEFAULT.withPreHash(PreHash.SHAKE_128));
        for (SignatureOptions signers : all) {
            byte[] signature = key.sign(new byte[0], signers);
            key.publicKey().verify(new byte[0], signature, signers);
            for (SignatureOptions other : all) {
                if (!other.equals(signers)) {
                    assertThrows(
                            BadSignatureException.class, () -> key.publicKey().verify(new byte[0], signature, other));
                }
            }
            assertThrows(BadSignatureException.class, () -> key.publicKey().verify(new byte[1], signature, signers));
        }
    }

    @ParameterizedTest
    @MethodSource("keys")
    void takesTheMessageInAnyPieces(SigningKey key) throws Exception {
        byte[] signature = key.sign(MESSAGE, FIXED);
        assertArrayEquals(signature, key.sign(new ByteArrayInputStream(MESSAGE), FIXED));
        key.publicKey().verify(new ByteArrayInputStream(MESSAGE), signature, FIXED);
        SigningKey.Signer signer = key.newSigner(FIXED);
        VerifyingKey.Verifier verifier = key.publicKey().newVerifier(FIXED);
        for (int at = 0, size = 0; at < MESSAGE.length; at += size++) {
            signer.update(MESSAGE, at, Math.min(size, MESSAGE.length - at));
            verifier.update(MESSAGE, at, Math.min(size, MESSAGE.length - at));
        }
        assertThrows(IndexOutOfBoundsException.class, () -> signer.update(MESSAGE, 1, MESSAGE.length));
        assertArrayEquals(signature, signer.sign());
        verifier.verify(signature);
        assertThrows(IllegalStateException.class, signer::sign);
        assertThrows(IllegalStateException.class, () -> signer.update(MESSAGE, 0, 1));
        assertThrows(IllegalStateException.class, () -> verifier.verify(signature));
    }

    @ParameterizedTest
    @MethodSource("keys")
    void refusesNoiseUnderAnyKey(SigningKey key) throws Exception {
        SignatureAlgorithm set = key.algorithm();
        SeededRandom random = new SeededRandom(3);
        byte[] wellFormed = key.sign(MESSAGE);
        for (int fill : new int[] {0, -1, 0x55}) {
            byte[] encoded = new byte[set.publicKeySize()];
            Arrays.fill(encoded, (byte) fill);
            VerifyingKey other = set.parsePublicKey(encoded);
            for (byte[] signature : List.of(wellFormed, new byte[wellFormed.length], random.bytes(wellFormed.length))) {
                assertThrows(BadSignatureException.class, () -> other.verify(MESSAGE, signature));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("keys")
    void servesManyThreadsFromItsFirstUse(SigningKey key) throws Exception {
        byte[] expected = key.algorithm().parsePrivateKey(key.encoded()).sign(MESSAGE, FIXED);
        List<Callable<byte[]>> uses = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            uses.add(() -> {
                key.publicKey().verify(MESSAGE, expected);
                return key.sign(MESSAGE, FIXED);
            });
        }
        ExecutorService threads = Executors.newFixedThreadPool(4);
        try {
            for (Future<byte[]> signature : threads.invokeAll(uses)) {
                assertArrayEquals(expected, signature.get());
            }
        } finally {
            threads.shutdown();
        }
    }

    /** The generator is called once the signature has begun, which puts the close in the worst place every time. */
    @ParameterizedTest
    @MethodSource("keys")
    void finishesASignatureThatACloseOvertakes(SigningKey key) throws Exception {
        SigningKey.Signer late = key.newSigner(DEFAULT);
        @SuppressWarnings("serial")
        SecureRandom closing = new SecureRandom() {
            @Override
            public void nextBytes(byte[] bytes) {
                key.close();
            }
        };
        key.publicKey().verify(MESSAGE, key.sign(MESSAGE, DEFAULT.withRandom(closing)));
        assertThrows(IllegalStateException.class, late::sign);
        assertThrows(IllegalStateException.class, () -> key.newSigner(DEFAULT));
        assertThrows(IllegalStateException.class, key::encoded);
        assertEquals(key.algorithm().standardName() + " private key", key.toString());
    }

    @Test
    void signsAnExternalMu() throws Exception {
        var key = MlDsa.ML_DSA_44.generate(new SeededRandom(4));
        SignatureOptions options = FIXED.withContext(new byte[] {1, 2});
        byte[] mu = key.publicKey().computeMu(MESSAGE, options);
        assertArrayEquals(mu, key.publicKey().computeMu(new ByteArrayInputStream(MESSAGE), options));
        byte[] signature = key.signMu(mu, FIXED);
        assertArrayEquals(key.sign(MESSAGE, options), signature);
        key.publicKey().verifyMu(mu, signature);
        for (int length : new int[] {0, 63, 65}) {
            assertThrows(IllegalArgumentException.class, () -> key.signMu(new byte[length], FIXED));
            assertThrows(IllegalArgumentException.class, () -> key.publicKey().verifyMu(new byte[length], signature));
        }
    }

    @Test
    void derivesAnMlDsaKeyOnlyFromAWholeSeed() throws Exception {
        var key = MlDsa.ML_DSA_44.generate(new SeededRandom(5));
        assertEquals(
                key.publicKey(),
                MlDsa.ML_DSA_44.fromSeed(key.seed().orElseThrow()).publicKey());
        for (int length : new int[] {0, 31, 33, 64}) {
            assertThrows(EncodingException.class, () -> MlDsa.ML_DSA_44.fromSeed(Secret.copyOf(new byte[length])));
        }
    }
}
