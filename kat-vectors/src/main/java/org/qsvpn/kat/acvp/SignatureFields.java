package org.qsvpn.kat.acvp;

import java.util.Locale;
import org.qsvpn.kat.random.ReplayedRandom;
import org.qsvpn.pqc.PreHash;
import org.qsvpn.pqc.SignatureOptions;

/** The fields that the prompts of ML-DSA and SLH-DSA share. */
final class SignatureFields {
    private SignatureFields() {}

    /** Tells whether the message is M' itself. Prompts from before 2025 name no interface, and mean this one. */
    static boolean isInternal(TestCase test) throws PromptException {
        return switch (test.optionalText("signatureInterface").orElse("internal")) {
            case "internal" -> true;
            case "external" -> false;
            default -> throw test.unknown("signatureInterface");
        };
    }

    /** Returns the context and pre-hash of a case for the external interface. */
    static SignatureOptions framing(TestCase test) throws PromptException {
        SignatureOptions options;
        try {
            options = SignatureOptions.DEFAULT.withContext(test.bytes("context"));
        } catch (IllegalArgumentException e) {
            throw test.refusal(String.valueOf(e.getMessage()));
        }
        return switch (test.text("preHash").toLowerCase(Locale.ROOT)) {
            case "pure" -> options;
            case "prehash" -> options.withPreHash(preHash(test));
            default -> throw test.unknown("preHash");
        };
    }

    /** Adds the case's randomness, or its lack. */
    static SignatureOptions hedge(SignatureOptions options, TestCase test, String field, int length)
            throws PromptException {
        return test.flag("deterministic")
                ? options.withoutRandom()
                : options.withRandom(new ReplayedRandom(test.bytes(field, length)));
    }

    private static PreHash preHash(TestCase test) throws PromptException {
        try {
            return PreHash.valueOf(test.text("hashAlg").replace('-', '_').replace('/', '_'));
        } catch (IllegalArgumentException e) {
            throw test.unknown("hashAlg");
        }
    }
}
