package org.qsvpn.pqc;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.qsvpn.pqc.internal.keccak.Keccak;
import org.qsvpn.pqc.internal.slhdsa.PlainSlhDsa;
import org.qsvpn.pqc.internal.slhdsa.SlhDsaParameters;
import org.qsvpn.pqc.mldsa.MlDsa;
import org.qsvpn.pqc.slhdsa.SlhDsa;
import org.qsvpn.testing.Processes;
import org.qsvpn.testing.SeededRandom;

/**
 * Uses and closes keys in a JVM that never collects garbage, and looks for their secrets in a dump of its whole heap. A
 * key that is left open shows that the search works.
 */
class SignatureWipingIT {
    private static final List<SignatureAlgorithm> SETS =
            List.of(MlDsa.ML_DSA_65, SlhDsa.SLH_DSA_SHA2_128F, SlhDsa.SLH_DSA_SHA2_192F, SlhDsa.SLH_DSA_SHAKE_128F);
    private static final int LEFT_OPEN = 99;

    /** What each eight bytes would give away. */
    private final Map<Long, String> secrets = new HashMap<>();

    @Test
    void leavesNoSecretOnTheHeap(@TempDir Path folder) throws Exception {
        Path dump = folder.resolve("heap.hprof");
        Processes.succeed(
                Path.of("."),
                Processes.java().toString(),
                "-XX:+UnlockExperimentalVMOptions",
                "-XX:+UseEpsilonGC",
                "-Xmx256m",
                "-cp",
                System.getProperty("java.class.path"),
                Child.class.getName(),
                dump.toString());
        watch("the open key", new SeededRandom(LEFT_OPEN).bytes(32), 0, 32);
        watchMlDsa();
        for (int i = 1; i < SETS.size(); i++) {
            watchSlhDsa((SlhDsa) SETS.get(i), new SeededRandom(i));
        }
        Set<String> found = new TreeSet<>();
        ByteBuffer heap = ByteBuffer.wrap(Files.readAllBytes(dump));
        for (int i = 0; i <= heap.limit() - Long.BYTES; i++) {
            String name = secrets.get(heap.getLong(i));
            if (name != null) {
                found.add(name);
            }
        }
        assertEquals(Set.of("the open key"), found);
    }

    private void watchMlDsa() {
        SeededRandom random = new SeededRandom(0);
        byte[] xi = random.bytes(32);
        byte[] rnd = random.bytes(32);
        var key = MlDsa.ML_DSA_65.generate(new SeededRandom(0));
        byte[] seeds = Keccak.shake256().absorb(xi).absorb(new byte[] {6, 5}).squeeze(128);
        byte[] mu = key.publicKey().computeMu(new byte[1], SignatureOptions.DEFAULT);
        byte[] maskSeed =
                Keccak.shake256().absorb(seeds, 96, 32).absorb(rnd).absorb(mu).squeeze(64);
        watch("xi", xi, 0, 32);
        watch("rnd", rnd, 0, 32);
        watch("rho' and K", seeds, 32, 96);
        watch("rho''", maskSeed, 0, 64);
        watch("s1, s2 and t0", key.encoded().exposeCopy(), 128, 3904);
        for (int i = 0; i < 11; i++) {
            byte[] counter = {(byte) i, 0};
            byte[] sampled =
                    Keccak.shake256().absorb(seeds, 32, 64).absorb(counter).squeeze(272);
            watch("the stream of s1 or s2", sampled, 0, sampled.length);
            byte[] mask = Keccak.shake256().absorb(maskSeed).absorb(counter).squeeze(640);
            watch("the stream of a mask", mask, 0, mask.length);
        }
    }

    private void watchSlhDsa(SlhDsa set, SeededRandom random) throws Exception {
        int n = set.privateKeySize() / 4;
        byte[] seeds = random.bytes(3 * n);
        watch(set + " SK.seed", seeds, 0, n);
        watch(set + " SK.prf", seeds, n, n);
        watch(set + " addrnd", random.bytes(n), 0, n);
        byte[] chain = new PlainSlhDsa(SlhDsaParameters.valueOf(set.name()), Arrays.copyOfRange(seeds, 2 * n, 3 * n))
                .lastChain(Arrays.copyOf(seeds, n));
        watch(set + " WOTS+ chain", chain, 0, chain.length);
        for (int pad : new int[] {0x36, 0x5C}) {
            byte[] padded = Arrays.copyOfRange(seeds, n, 2 * n);
            for (int i = 0; i < n; i++) {
                padded[i] ^= (byte) pad;
            }
            watch(set + " HMAC key", padded, 0, n);
        }
    }

    /** A dump holds longs with their high byte first, so a word of a Keccak state stands reversed. */
    private void watch(String name, byte[] bytes, int offset, int length) {
        for (int i = offset; i < offset + length; i += Long.BYTES) {
            long word = ByteBuffer.wrap(bytes).getLong(i);
            secrets.put(word, name);
            secrets.put(Long.reverseBytes(word), name);
        }
    }

    static final class Child {
        public static void main(String[] arguments) throws Exception {
            MlDsa.ML_DSA_44.generate(new SeededRandom(LEFT_OPEN));
            for (int i = 0; i < SETS.size(); i++) {
                SeededRandom random = new SeededRandom(i);
                try (SigningKey generated = SETS.get(i).generate(random);
                        Secret encoded = generated.encoded();
                        SigningKey key = SETS.get(i).parsePrivateKey(encoded)) {
                    key.sign(new byte[1], SignatureOptions.DEFAULT.withRandom(random));
                }
            }
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(arguments[0], false);
        }
    }
}
