package org.qsvpn.tls.internal.exchange;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.qsvpn.pqc.internal.SystemRandom;
import org.qsvpn.pqc.sntrup.Sntrup;

class KeyPoolTest {
    private final KeyPool pool = new KeyPool(Sntrup.SNTRUP_761);

    @Test
    void givesNoKeyTwiceWhateverTheThread() {
        long different = IntStream.range(0, 150)
                .parallel()
                .mapToObj(i -> pool.take(SystemRandom.INSTANCE).publicKey())
                .distinct()
                .count();
        assertEquals(150, different);
    }

    @Test
    void keepsACallersGeneratorApartFromThePool() throws NoSuchAlgorithmException {
        pool.take(SystemRandom.INSTANCE).close();
        pool.take(SystemRandom.INSTANCE).close();
        assertEquals(
                Sntrup.SNTRUP_761.generate(seeded()).publicKey(),
                pool.take(seeded()).publicKey());
    }

    private static SecureRandom seeded() throws NoSuchAlgorithmException {
        SecureRandom random = SecureRandom.getInstance("SHA1PRNG");
        random.setSeed(1);
        return random;
    }
}
