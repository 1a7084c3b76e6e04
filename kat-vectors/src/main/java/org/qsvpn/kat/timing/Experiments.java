package org.qsvpn.kat.timing;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.qsvpn.kat.random.ReplayedRandom;
import org.qsvpn.pqc.DecapsulationKey;
import org.qsvpn.pqc.KemAlgorithm;
import org.qsvpn.pqc.internal.falcon.RandomBytes;
import org.qsvpn.pqc.internal.falcon.SamplerZ;
import org.qsvpn.pqc.internal.keccak.Keccak;
import org.qsvpn.pqc.internal.table.AlgorithmTable;
import org.qsvpn.pqc.internal.x25519.X25519;
import org.qsvpn.pqc.mlkem.MlKem;
import org.qsvpn.pqc.slhdsa.SlhDsa;

/** What is timed. */
final class Experiments {
    private static final double FALCON_SIGMA_MIN = 1.2778336969128337;
    private static final double FALCON_SIGMA_MAX = 1.8205;

    /** Of the slower families, one set stands for all: they share their code. */
    private static final List<String> TIMED_KEMS =
            List.of("ML-KEM-512", "ML-KEM-768", "ML-KEM-1024", "FrodoKEM-640-AES", "sntrup761", "HQC-1");

    private Experiments() {}

    static List<Experiment> all() {
        List<Experiment> all = new ArrayList<>(List.of(control()));
        all.addAll(decapsulation());
        all.addAll(MlDsaExperiments.all());
        all.add(new Experiment("SHAKE256 of a seed", inputs -> {
            byte[] seed = inputs.bytes(new byte[64]);
            return () -> Keccak.shake256().absorb(seed).squeeze(640);
        }));
        byte[] peer = X25519.publicKey(new byte[X25519.SIZE]);
        all.add(new Experiment("X25519 public key and shared secret", inputs -> {
            byte[] scalar = inputs.bytes(new byte[X25519.SIZE]);
            return () -> X25519.sharedSecret(scalar, peer, X25519.publicKey(scalar));
        }));
        // Signing hashes the same chains, but how far it walks each is public and varies.
        for (SlhDsa set : List.of(SlhDsa.SLH_DSA_SHA2_128F, SlhDsa.SLH_DSA_SHAKE_128F)) {
            all.add(new Experiment(set.standardName() + " chains and tree", inputs -> {
                ReplayedRandom seeds = new ReplayedRandom(inputs.bytes(new byte[48]));
                return () -> set.generate(seeds);
            }));
        }
        all.add(new Experiment("Falcon SamplerZ, centre and width", inputs -> {
            SamplerZ sampler =
                    new SamplerZ(FALCON_SIGMA_MIN, new Coins(inputs.random().split()));
            double centre = inputs.number(0.25, -100, 100);
            double inverseSigma = 1 / inputs.number(1.5, FALCON_SIGMA_MIN, FALCON_SIGMA_MAX);
            // The sum is boxed once; the cache of small Integers would tell the classes apart.
            return () -> (double) (sampler.sample(centre, inverseSigma) + sampler.sample(centre, inverseSigma));
        }));
        return all;
    }

    /** The leak that implicit rejection must not have: a comparison of ciphertexts that stops early. */
    private static Experiment control() {
        byte[] expected = new byte[MlKem.ML_KEM_768.ciphertextSize()];
        return new Experiment("control: a comparison that stops early", true, inputs -> {
            byte[] received = inputs.bytes(expected);
            return () -> {
                int same = 0;
                while (same < expected.length && expected[same] == received[same]) {
                    same++;
                }
                return same == expected.length;
            };
        });
    }

    private static List<Experiment> decapsulation() {
        List<Experiment> experiments = new ArrayList<>();
        for (String name : TIMED_KEMS) {
            KemAlgorithm set =
                    (KemAlgorithm) AlgorithmTable.byName(name).orElseThrow().algorithm();
            DecapsulationKey key = set.generate();
            byte[] valid = key.publicKey().encapsulate().ciphertext();
            experiments.add(new Experiment(set.standardName() + " decapsulation, valid or random", inputs -> {
                byte[] ciphertext = inputs.bytes(valid);
                return () -> key.decapsulate(ciphertext);
            }));
        }
        return experiments;
    }

    private record Coins(SplittableRandom random) implements RandomBytes {
        @Override
        public long nextLong() {
            return random.nextLong();
        }

        @Override
        public int nextByte() {
            return random.nextInt() & 0xFF;
        }
    }
}
