package org.qsvpn.kat.suite;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.List;
import org.qsvpn.kat.files.Contents;
import org.qsvpn.kat.random.ReplayedRandom;
import org.qsvpn.kat.rsp.KatText;
import org.qsvpn.kat.suite.Scoreboard.Kind;
import org.qsvpn.pqc.Algorithm;
import org.qsvpn.pqc.DecapsulationKey;
import org.qsvpn.pqc.Encapsulation;
import org.qsvpn.pqc.KemAlgorithm;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.SignatureAlgorithm;
import org.qsvpn.pqc.SignatureOptions;
import org.qsvpn.pqc.SigningKey;
import org.qsvpn.pqc.catalog.Algorithms;
import org.qsvpn.pqc.internal.keccak.Keccak;

/** Digests that other projects publish over many seeded operations. They need no file. */
final class DigestSuite {
    private static final int DIGEST_SIZE = 32;
    private static final int MESSAGE_SIZE = 32;

    private DigestSuite() {}

    static void run(Scoreboard board) {
        for (List<String> row : Contents.table(DigestSuite.class, "digests.tsv")) {
            String kind = row.get(0);
            String set = row.get(1);
            int cases = Integer.parseInt(row.get(2));
            Depth needed = row.size() > 5 ? Depth.valueOf(row.get(5)) : Depth.QUICK;
            String mode = kind.equals("kat") ? "NIST KAT digest" : "accumulated digest";
            board.checkTogether(
                    new Kind(set, mode, row.get(4)),
                    "the digest of " + cases + " cases",
                    cases,
                    needed,
                    () -> digest(kind, Algorithms.named(set), cases).equals(row.get(3)));
        }
    }

    private static String digest(String kind, Algorithm algorithm, int cases) throws GeneralSecurityException {
        if (kind.equals("kat")) {
            return Contents.sha256(
                    KatText.join(KatText.records(algorithm, cases)).getBytes(US_ASCII));
        }
        // Inputs come from SHAKE128 of nothing, and outputs go into a second SHAKE128.
        Keccak inputs = Keccak.shake128();
        Keccak outputs = Keccak.shake128();
        for (int i = 0; i < cases; i++) {
            if (algorithm instanceof KemAlgorithm kem) {
                kemRound(kem, kind.equals("accumulated-with-dk"), inputs, outputs);
            } else {
                SigningKey key =
                        ((SignatureAlgorithm) algorithm).fromSeed(Secret.take(inputs.squeeze(algorithm.seedSize())));
                outputs.absorb(key.publicKey().encoded())
                        .absorb(key.sign(new byte[0], SignatureOptions.DEFAULT.withoutRandom()));
            }
        }
        return HexFormat.of().formatHex(outputs.squeeze(DIGEST_SIZE));
    }

    private static void kemRound(KemAlgorithm kem, boolean withPrivateKey, Keccak inputs, Keccak outputs)
            throws GeneralSecurityException {
        DecapsulationKey key = kem.fromSeed(Secret.take(inputs.squeeze(kem.seedSize())));
        Encapsulation sent = key.publicKey().encapsulate(new ReplayedRandom(inputs.squeeze(MESSAGE_SIZE)));
        outputs.absorb(key.publicKey().encoded());
        if (withPrivateKey) {
            outputs.absorb(key.encoded().exposeCopy());
        }
        outputs.absorb(sent.ciphertext())
                .absorb(sent.secret().exposeCopy())
                .absorb(key.decapsulate(inputs.squeeze(kem.ciphertextSize())).exposeCopy());
        if (!key.decapsulate(sent.ciphertext()).matches(sent.secret())) {
            throw new GeneralSecurityException("decapsulation gives another secret");
        }
    }
}
