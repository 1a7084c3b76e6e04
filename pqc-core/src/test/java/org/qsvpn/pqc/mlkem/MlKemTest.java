package org.qsvpn.pqc.mlkem;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.qsvpn.pqc.DecapsulationKey;
import org.qsvpn.pqc.Encapsulation;
import org.qsvpn.pqc.EncapsulationKey;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.Secret;
import org.qsvpn.testing.SeededRandom;

/** Encapsulation and decapsulation. The expected secrets come from the JDK's SHA-3. */
@ParameterizedClass
@EnumSource(MlKem.class)
class MlKemTest {
    private final byte[] seed = new SeededRandom(1).bytes(64);
    private final MlKem set;
    private final DecapsulationKey key;
    private final Encapsulation sent;

    MlKemTest(MlKem set) throws EncodingException {
        this.set = set;
        key = set.fromSeed(Secret.copyOf(seed));
        sent = key.publicKey().encapsulate(new SeededRandom(2));
    }

    /** The draft left k out of G(d, k), and Kyber hashed both m and the ciphertext. */
    @Test
    void derivesKeysAsTheFinalStandardDoes() throws GeneralSecurityException {
        byte[] ek = key.publicKey().encoded();
        byte[] rhoSigma = digest("SHA3-512", Arrays.copyOf(seed, 32), new byte[] {(byte) (ek.length / 384)});
        assertArrayEquals(Arrays.copyOf(rhoSigma, 32), Arrays.copyOfRange(ek, ek.length - 32, ek.length));

        byte[] secret = Arrays.copyOf(digest("SHA3-512", new SeededRandom(2).bytes(32), digest("SHA3-256", ek)), 32);
        assertArrayEquals(secret, sent.secret().exposeCopy());
        assertArrayEquals(secret, key.decapsulate(sent.ciphertext()).exposeCopy());
    }

    /** Most of these changes still decrypt to m, so only the comparison catches them. */
    @Test
    void aChangeToAnyByteOfTheCiphertextGivesTheRejectionSecret() throws GeneralSecurityException {
        for (int at = 0; at < set.ciphertextSize(); at++) {
            byte[] changed = sent.ciphertext();
            changed[at] ^= (byte) (1 << (at % 8));
            assertArrayEquals(rejection(changed), key.decapsulate(changed).exposeCopy(), "byte " + at);
        }
    }

    @Test
    void constantCiphertextsGiveTheRejectionSecret() throws GeneralSecurityException {
        for (int value : new int[] {0, 0x55, 0x80, 0xFF}) {
            byte[] ciphertext = new byte[set.ciphertextSize()];
            Arrays.fill(ciphertext, (byte) value);
            assertArrayEquals(rejection(ciphertext), key.decapsulate(ciphertext).exposeCopy());
        }
    }

    @Test
    void rejectsCiphertextsOfAnyOtherLength() {
        int size = set.ciphertextSize();
        for (int length : new int[] {0, 1, size - 32, size - 1, size + 1, 2 * size}) {
            byte[] ciphertext = Arrays.copyOf(sent.ciphertext(), length);
            EncodingException e = assertThrows(EncodingException.class, () -> key.decapsulate(ciphertext));
            assertEquals(EncodingException.Reason.WRONG_LENGTH, e.reason());
        }
    }

    @Test
    void threadsMayShareAKeyThatHasNotExpandedYet() throws Exception {
        try (ExecutorService threads = Executors.newFixedThreadPool(3)) {
            for (int round = 0; round < 20; round++) {
                EncapsulationKey fresh = set.parsePublicKey(key.publicKey().encoded());
                Callable<byte[]> send =
                        () -> fresh.encapsulate(new SeededRandom(2)).ciphertext();
                for (Future<byte[]> ciphertext : threads.invokeAll(List.of(send, send, send))) {
                    assertArrayEquals(sent.ciphertext(), ciphertext.get());
                }
            }
        }
    }

    @Test
    void aRacingCloseGivesTheRightSecretOrNone() throws Exception {
        try (ExecutorService thread = Executors.newSingleThreadExecutor()) {
            for (int round = 0; round < 10; round++) {
                DecapsulationKey doomed = set.fromSeed(Secret.copyOf(seed));
                CountDownLatch running = new CountDownLatch(1);
                Future<?> user = thread.submit(() -> assertThrows(IllegalStateException.class, () -> {
                    while (true) {
                        running.countDown();
                        assertTrue(doomed.decapsulate(sent.ciphertext()).matches(sent.secret()));
                    }
                }));
                running.await();
                doomed.close();
                user.get();
            }
        }
    }

    private byte[] rejection(byte[] ciphertext) throws GeneralSecurityException {
        return Arrays.copyOf(digest("SHAKE256-512", Arrays.copyOfRange(seed, 32, 64), ciphertext), 32);
    }

    private static byte[] digest(String algorithm, byte[]... parts) throws GeneralSecurityException {
        MessageDigest digest = MessageDigest.getInstance(algorithm);
        Arrays.stream(parts).forEach(digest::update);
        return digest.digest();
    }
}
