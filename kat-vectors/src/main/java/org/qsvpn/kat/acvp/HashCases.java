package org.qsvpn.kat.acvp;

import java.util.Arrays;
import org.qsvpn.pqc.internal.keccak.Keccak;

/** SHA-3 and SHAKE: functional, variable-output, Monte Carlo and large-data cases. Lengths in prompts are in bits. */
record HashCases(Sponge sponge) {
    /** ACVP's own limits are 65,536 bits and 8 GiB. */
    private static final int MAX_OUTPUT_BITS = 1 << 20;

    private static final long MAX_LARGE_BITS = 1L << 37;
    private static final int CHECKPOINTS = 100;
    private static final int STEPS = 1000;
    private static final int SHAKE_STEP_INPUT = 16;
    private static final int LARGE_PIECE = 1 << 16;

    Answer answer(TestCase test) throws PromptException {
        return switch (test.text("testType")) {
            case "AFT", "VOT" -> functional(test);
            case "MCT" -> monteCarlo(test);
            case "LDT" -> large(test.inside("largeMsg"));
            default -> throw test.unknown("testType");
        };
    }

    private Answer functional(TestCase test) throws PromptException {
        byte[] message = test.bytes("msg");
        int bits = (int) test.number("len", 0, 8L * message.length);
        int outputBits = sponge.isShake() ? (int) test.number("outLen", 1, MAX_OUTPUT_BITS) : sponge.strength();
        int outputLength = (outputBits + 7) / 8;
        byte[] md = bits % 8 == 0
                ? sponge.hash(Arrays.copyOf(message, bits / 8), outputLength)
                : sponge.hashBits(message, bits, outputLength);
        // Revision 1.0 keeps the bits of a last, partial byte at its bottom; revision FIPS202 moves them to its top.
        boolean firstRevision = !test.text("revision").equals("FIPS202");
        int unused = 8 * outputLength - outputBits;
        int last = md[outputLength - 1] & (0xFF >>> unused);
        md[outputLength - 1] = (byte) (firstRevision ? last : last << unused);
        Answer answer = new Answer().with("md", md);
        return sponge.isShake() && firstRevision ? answer.with("outLen", outputBits) : answer;
    }

    private Answer monteCarlo(TestCase test) throws PromptException {
        byte[] seed = test.bytes("msg");
        boolean alternate = switch (test.optionalText("mctVersion").orElse("standard")) {
            case "standard" -> false;
            case "alternate" -> true;
            default -> throw test.unknown("mctVersion");
        };
        return sponge.isShake() ? shakeChain(test, seed) : hashChain(seed, alternate);
    }

    /** The alternate version cuts or pads each digest to the seed's length before hashing it. */
    private Answer hashChain(byte[] seed, boolean alternate) {
        Answer answer = new Answer();
        byte[] md = seed;
        for (int checkpoint = 0; checkpoint < CHECKPOINTS; checkpoint++) {
            for (int step = 0; step < STEPS; step++) {
                md = sponge.hash(alternate ? Arrays.copyOf(md, seed.length) : md, sponge.strength() / 8);
            }
            answer.append("resultsArray", new Answer().with("md", md));
        }
        return answer;
    }

    private Answer shakeChain(TestCase test, byte[] seed) throws PromptException {
        int least = ((int) test.number("minOutLen", 16, MAX_OUTPUT_BITS) + 7) / 8;
        int most = (int) test.number("maxOutLen", 8L * least, MAX_OUTPUT_BITS) / 8;
        Answer answer = new Answer().with("outLen", 0);
        byte[] md = seed;
        int length = most;
        for (int checkpoint = 0; checkpoint < CHECKPOINTS; checkpoint++) {
            for (int step = 0; step < STEPS; step++) {
                md = sponge.hash(Arrays.copyOf(md, SHAKE_STEP_INPUT), length);
                length = least + ((md[length - 2] & 0xFF) << 8 | (md[length - 1] & 0xFF)) % (most - least + 1);
            }
            answer.append("resultsArray", new Answer().with("md", md).with("outLen", 8 * md.length));
        }
        return answer;
    }

    private Answer large(TestCase message) throws PromptException {
        if (!message.text("expansionTechnique").equals("repeating")) {
            throw message.unknown("expansionTechnique");
        }
        byte[] content = message.bytes("content");
        long bits = message.number("fullLength", 0, MAX_LARGE_BITS);
        if (sponge.isShake() || content.length == 0 || bits % 8 != 0) {
            throw message.refusal("a large message is for SHA-3, and repeats some bytes to a whole number of bytes");
        }
        byte[] piece = new byte[(LARGE_PIECE / content.length + 1) * content.length];
        for (int i = 0; i < piece.length; i++) {
            piece[i] = content[i % content.length];
        }
        Keccak hash = sponge.library().get();
        for (long left = bits / 8; left > 0; left -= piece.length) {
            hash.update(piece, 0, (int) Math.min(left, piece.length));
        }
        return new Answer().with("md", hash.squeeze(sponge.strength() / 8));
    }
}
