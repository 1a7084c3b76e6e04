package org.qsvpn.kat.acvp;

import java.security.GeneralSecurityException;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.SignatureOptions;
import org.qsvpn.pqc.internal.keccak.Keccak;
import org.qsvpn.pqc.mldsa.MlDsa;
import org.qsvpn.pqc.mldsa.MlDsaSigningKey;
import org.qsvpn.pqc.mldsa.MlDsaVerifyingKey;

/** ML-DSA: keyGen, sigGen and sigVer, through the public API. */
final class MlDsaCases {
    private static final int RND_SIZE = 32;
    private static final int MU_SIZE = 64;

    private MlDsaCases() {}

    static Answer answer(TestCase test) throws GeneralSecurityException {
        MlDsa set = test.parameterSet(MlDsa.values());
        return switch (test.text("mode")) {
            case "keyGen" -> {
                MlDsaSigningKey key = set.fromSeed(Secret.take(test.bytes("seed")));
                yield new Answer().with("pk", key.publicKey().encoded()).with("sk", key.encoded());
            }
            case "sigGen" -> new Answer().with("signature", sign(privateKey(set, test), test));
            case "sigVer" -> Answer.verdictOf(() -> verify(set.parsePublicKey(test.bytes("pk")), test));
            default -> throw test.unknown("mode");
        };
    }

    private static MlDsaSigningKey privateKey(MlDsa set, TestCase test) throws GeneralSecurityException {
        return switch (test.optionalText("keyFormat").orElse("expanded")) {
            case "seed" -> set.fromSeed(Secret.take(test.bytes("seed")));
            case "expanded" -> set.parsePrivateKey(Secret.take(test.bytes("sk")));
            default -> throw test.unknown("keyFormat");
        };
    }

    private static byte[] sign(MlDsaSigningKey key, TestCase test) throws PromptException {
        if (SignatureFields.isInternal(test)) {
            return key.signMu(
                    mu(key.publicKey(), test), SignatureFields.hedge(SignatureOptions.DEFAULT, test, "rnd", RND_SIZE));
        }
        return key.sign(
                test.bytes("message"), SignatureFields.hedge(SignatureFields.framing(test), test, "rnd", RND_SIZE));
    }

    private static void verify(MlDsaVerifyingKey key, TestCase test) throws GeneralSecurityException {
        if (SignatureFields.isInternal(test)) {
            key.verifyMu(mu(key, test), test.bytes("signature"));
        } else {
            key.verify(test.bytes("message"), test.bytes("signature"), SignatureFields.framing(test));
        }
    }

    /** The library takes no bare M', so its mu is computed here, as in FIPS 204, Algorithm 7, line 6. */
    private static byte[] mu(MlDsaVerifyingKey key, TestCase test) throws PromptException {
        if (test.has("externalMu") && test.flag("externalMu")) {
            return test.bytes("mu", MU_SIZE);
        }
        byte[] tr = Keccak.shake256().absorb(key.encoded()).squeeze(MU_SIZE);
        return Keccak.shake256().absorb(tr).absorb(test.bytes("message")).squeeze(MU_SIZE);
    }
}
