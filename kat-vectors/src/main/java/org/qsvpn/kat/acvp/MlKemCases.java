package org.qsvpn.kat.acvp;

import java.security.GeneralSecurityException;
import org.qsvpn.kat.random.ReplayedRandom;
import org.qsvpn.pqc.DecapsulationKey;
import org.qsvpn.pqc.Encapsulation;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.mlkem.MlKem;

/** ML-KEM: keyGen and encapDecap, through the public API. */
final class MlKemCases {
    private static final int SEED_PART = 32;

    private MlKemCases() {}

    static Answer answer(TestCase test) throws GeneralSecurityException {
        MlKem set = test.parameterSet(MlKem.values());
        return switch (test.text("mode")) {
            case "keyGen" -> {
                DecapsulationKey key = fromSeed(set, test);
                yield new Answer().with("ek", key.publicKey().encoded()).with("dk", key.encoded());
            }
            case "encapDecap" -> encapDecap(set, test);
            default -> throw test.unknown("mode");
        };
    }

    private static Answer encapDecap(MlKem set, TestCase test) throws GeneralSecurityException {
        return switch (test.text("function")) {
            case "encapsulation" -> {
                Encapsulation sent = set.parsePublicKey(test.bytes("ek"))
                        .encapsulate(new ReplayedRandom(test.bytes("m", SEED_PART)));
                yield new Answer().with("c", sent.ciphertext()).with("k", sent.secret());
            }
            case "decapsulation" -> new Answer().with("k", privateKey(set, test).decapsulate(test.bytes("c")));
            case "encapsulationKeyCheck" -> Answer.verdictOf(() -> set.parsePublicKey(test.bytes("ek")));
            case "decapsulationKeyCheck" -> Answer.verdictOf(() -> privateKey(set, test));
            default -> throw test.unknown("function");
        };
    }

    private static DecapsulationKey privateKey(MlKem set, TestCase test) throws GeneralSecurityException {
        return switch (test.optionalText("keyFormat").orElse("expanded")) {
            case "seed" -> fromSeed(set, test);
            case "expanded" -> set.parsePrivateKey(Secret.take(test.bytes("dk")));
            default -> throw test.unknown("keyFormat");
        };
    }

    private static DecapsulationKey fromSeed(MlKem set, TestCase test) throws GeneralSecurityException {
        return set.fromSeed(Secret.take(Answer.concat(test.bytes("d", SEED_PART), test.bytes("z", SEED_PART))));
    }
}
