package org.qsvpn.pqc.falcon;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.qsvpn.pqc.SignatureOptions.DEFAULT;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.qsvpn.pqc.BadSignatureException;
import org.qsvpn.pqc.PreHash;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.SignatureOptions;
import org.qsvpn.pqc.SigningKey;
import org.qsvpn.pqc.VerifyingKey;
import org.qsvpn.testing.SeededRandom;

class FalconSignatureTest {
    private static final byte[] MESSAGE = new SeededRandom(0).bytes(40_000);

    @ParameterizedTest
    @EnumSource
    void everyWayOfPassingTheMessageAgrees(Falcon set) throws GeneralSecurityException, IOException {
        SigningKey key = set.generate(new SeededRandom(1));
        byte[] signature = key.sign(MESSAGE, seeded(2));
        assertArrayEquals(signature, key.sign(new ByteArrayInputStream(MESSAGE), seeded(2)));
        assertArrayEquals(signature, set.parsePrivateKey(key.encoded()).sign(MESSAGE, seeded(2)));
        key.publicKey().verify(MESSAGE, signature);
        key.publicKey().verify(new ByteArrayInputStream(MESSAGE), signature, DEFAULT);
        VerifyingKey.Verifier verifier = key.publicKey().newVerifier(DEFAULT);
        verifier.update(MESSAGE, 0, 30_000);
        verifier.update(MESSAGE, 30_000, 10_000);
        verifier.verify(signature);
    }

    @ParameterizedTest
    @EnumSource
    void everyWayOfVerifyingRejectsAnotherMessage(Falcon set) {
        SigningKey key = set.generate(new SeededRandom(1));
        byte[] signature = key.sign(new byte[1]);
        VerifyingKey publicKey = key.publicKey();
        assertThrows(BadSignatureException.class, () -> publicKey.verify(new byte[0], signature));
        assertThrows(
                BadSignatureException.class, () -> publicKey.verify(InputStream.nullInputStream(), signature, DEFAULT));
        assertThrows(
                BadSignatureException.class,
                () -> publicKey.newVerifier(DEFAULT).verify(signature));
    }

    @ParameterizedTest
    @EnumSource(names = {"FALCON_512", "FALCON_PADDED_1024"})
    void rejectsAChangeInAnyByteAndAnyOtherLength(Falcon set) throws BadSignatureException {
        SigningKey key = set.generate(new SeededRandom(1));
        byte[] message = {1};
        byte[] signature = key.sign(message, seeded(2));
        for (int at = 0; at < signature.length; at++) {
            byte[] changed = signature.clone();
            changed[at] ^= (byte) (1 << (at % 8));
            assertThrows(BadSignatureException.class, () -> key.publicKey().verify(message, changed));
        }
        for (int length = 0; length < 1500; length++) {
            byte[] resized = Arrays.copyOf(signature, length < signature.length ? length : length + 1);
            assertThrows(BadSignatureException.class, () -> key.publicKey().verify(message, resized));
        }
        key.publicKey().verify(message, signature);
    }

    @Test
    void theFormsDifferOnlyInPaddingAndDoNotMix() {
        SigningKey compressed = Falcon.FALCON_512.generate(new SeededRandom(1));
        SigningKey padded = Falcon.FALCON_PADDED_512.generate(new SeededRandom(1));
        byte[] bare = compressed.sign(MESSAGE, seeded(2));
        byte[] filled = padded.sign(MESSAGE, seeded(2));
        assertArrayEquals(Arrays.copyOf(bare, 666), filled);
        assertThrows(BadSignatureException.class, () -> compressed.publicKey().verify(MESSAGE, filled));
        assertThrows(BadSignatureException.class, () -> padded.publicKey().verify(MESSAGE, bare));
    }

    @Test
    void paddedSigningTriesAgainWhenTheFirstAttemptIsTooLong() throws BadSignatureException {
        SigningKey compressed = Falcon.FALCON_1024.generate(new SeededRandom(1));
        SigningKey padded = Falcon.FALCON_PADDED_1024.generate(new SeededRandom(1));
        byte[] message = {1};
        int seed = 0;
        while (compressed.sign(message, seeded(seed)).length <= 1280) {
            seed++;
        }
        byte[] signature = padded.sign(message, seeded(seed));
        assertArrayEquals(new SeededRandom(seed).bytes(40), Arrays.copyOfRange(signature, 1, 41));
        padded.publicKey().verify(message, signature);
    }

    @Test
    void refusesOptionsThatFalconLacks() throws BadSignatureException {
        SigningKey key = Falcon.FALCON_512.generate(new SeededRandom(1));
        VerifyingKey publicKey = key.publicKey();
        byte[] signature = key.sign(MESSAGE);
        for (SignatureOptions options :
                List.of(DEFAULT.withContext(new byte[1]), DEFAULT.withPreHash(PreHash.SHA2_256))) {
            assertThrows(IllegalArgumentException.class, () -> key.sign(MESSAGE, options));
            assertThrows(IllegalArgumentException.class, () -> publicKey.verify(MESSAGE, signature, options));
            assertThrows(
                    IllegalArgumentException.class,
                    () -> publicKey.verify(new ByteArrayInputStream(MESSAGE), signature, options));
            assertThrows(IllegalArgumentException.class, () -> publicKey.newVerifier(options));
        }
        assertThrows(IllegalArgumentException.class, () -> key.sign(MESSAGE, DEFAULT.withoutRandom()));
        publicKey.verify(MESSAGE, signature, DEFAULT.withoutRandom());
    }

    /** Two signatures under one nonce would give away a short lattice vector. */
    @Test
    void signerAndVerifierServeOnce() throws BadSignatureException {
        SigningKey key = Falcon.FALCON_512.generate(new SeededRandom(1));
        SigningKey.Signer signer = key.newSigner(DEFAULT);
        byte[] signature = signer.sign();
        assertThrows(IllegalStateException.class, signer::sign);
        assertThrows(IllegalStateException.class, () -> signer.update(MESSAGE, 0, 1));
        VerifyingKey.Verifier verifier = key.publicKey().newVerifier(DEFAULT);
        verifier.verify(signature);
        assertThrows(IllegalStateException.class, () -> verifier.verify(signature));
        assertThrows(IllegalStateException.class, () -> verifier.update(MESSAGE, 0, 1));
    }

    @Test
    void closedKeyRefusesAllButItsPublicKey() throws BadSignatureException {
        SigningKey key = Falcon.FALCON_512.generate(new SeededRandom(1));
        byte[] signature = key.sign(MESSAGE);
        SigningKey.Signer started = key.newSigner(DEFAULT);
        key.close();
        key.close();
        assertThrows(IllegalStateException.class, started::sign);
        assertThrows(IllegalStateException.class, () -> key.newSigner(DEFAULT));
        assertThrows(IllegalStateException.class, key::encoded);
        key.publicKey().verify(MESSAGE, signature);
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void closeInTheMiddleOfASignatureLetsItFinish() throws BadSignatureException {
        SigningKey key = Falcon.FALCON_512.generate(new SeededRandom(1));
        // The sampler's seed is drawn after the signer has taken the tree, and before it reads it.
        SecureRandom closing = new SecureRandom() {
            private static final long serialVersionUID = 1L;

            @Override
            public void nextBytes(byte[] bytes) {
                if (bytes.length == 48) {
                    key.close();
                }
            }
        };
        key.publicKey().verify(MESSAGE, key.sign(MESSAGE, DEFAULT.withRandom(closing)));
        assertThrows(IllegalStateException.class, key::encoded);
    }

    @Test
    @Timeout(120)
    void threadsShareAKeyAndRaceItsClose() throws Exception {
        Secret encoded = Falcon.FALCON_512.generate(new SeededRandom(1)).encoded();
        byte[] message = {1};
        byte[] expected = Falcon.FALCON_512.parsePrivateKey(encoded).sign(message, seeded(2));
        try (ExecutorService threads = Executors.newFixedThreadPool(4)) {
            for (int round = 0; round < 20; round++) {
                SigningKey key = Falcon.FALCON_512.parsePrivateKey(encoded);
                byte[] publicKey = key.publicKey().encoded();
                CountDownLatch signed = new CountDownLatch(2 * round);
                Callable<Void> work = () -> {
                    try {
                        while (true) {
                            assertArrayEquals(expected, key.sign(message, seeded(2)));
                            key.publicKey().verify(message, expected);
                            assertArrayEquals(publicKey, key.publicKey().encoded());
                            assertTrue(key.encoded().matches(encoded));
                            signed.countDown();
                        }
                    } catch (IllegalStateException closed) {
                        assertEquals(0, signed.getCount());
                        return null;
                    }
                };
                List<Future<Void>> results = Collections.nCopies(4, work).stream()
                        .map(threads::submit)
                        .toList();
                try (key) {
                    signed.await();
                }
                for (Future<Void> result : results) {
                    result.get();
                }
            }
        }
    }

    private static SignatureOptions seeded(long seed) {
        return DEFAULT.withRandom(new SeededRandom(seed));
    }
}
