package org.qsvpn.kat.acvp;

import java.security.GeneralSecurityException;
import org.qsvpn.kat.random.ReplayedRandom;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.SigningKey;
import org.qsvpn.pqc.internal.slhdsa.SlhDsaParameters;
import org.qsvpn.pqc.internal.slhdsa.SlhDsaScheme;
import org.qsvpn.pqc.slhdsa.SlhDsa;

/** SLH-DSA: keyGen, sigGen and sigVer. Only the internal interface goes past the public API. */
final class SlhDsaCases {
    private static final String RANDOMNESS = "additionalRandomness";

    private SlhDsaCases() {}

    static Answer answer(TestCase test) throws GeneralSecurityException {
        SlhDsa set = test.parameterSet(SlhDsa.values());
        int n = set.publicKeySize() / 2;
        return switch (test.text("mode")) {
            case "keyGen" -> {
                SigningKey key = set.generate(new ReplayedRandom(
                        Answer.concat(test.bytes("skSeed", n), test.bytes("skPrf", n), test.bytes("pkSeed", n))));
                yield new Answer()
                        .with("sk", key.encoded())
                        .with("pk", key.publicKey().encoded());
            }
            case "sigGen" -> new Answer().with("signature", sign(set, n, test));
            case "sigVer" -> Answer.verdictOf(() -> verify(set, test));
            default -> throw test.unknown("mode");
        };
    }

    private static byte[] sign(SlhDsa set, int n, TestCase test) throws GeneralSecurityException {
        byte[] sk = test.bytes("sk", set.privateKeySize());
        if (SignatureFields.isInternal(test)) {
            byte[] addrnd = test.flag("deterministic") ? null : test.bytes(RANDOMNESS, n);
            return SlhDsaScheme.signInternal(SlhDsaParameters.valueOf(set.name()), test.bytes("message"), sk, addrnd);
        }
        return set.parsePrivateKey(Secret.take(sk))
                .sign(test.bytes("message"), SignatureFields.hedge(SignatureFields.framing(test), test, RANDOMNESS, n));
    }

    private static void verify(SlhDsa set, TestCase test) throws GeneralSecurityException {
        var key = set.parsePublicKey(test.bytes("pk"));
        if (SignatureFields.isInternal(test)) {
            SlhDsaScheme.verifyInternal(
                    SlhDsaParameters.valueOf(set.name()),
                    test.bytes("message"),
                    test.bytes("signature"),
                    key.encoded());
        } else {
            key.verify(test.bytes("message"), test.bytes("signature"), SignatureFields.framing(test));
        }
    }
}
