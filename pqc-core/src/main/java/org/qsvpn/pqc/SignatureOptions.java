package org.qsvpn.pqc;

import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.internal.Enforces;
import org.qsvpn.pqc.internal.Enforces.Check;
import org.qsvpn.pqc.internal.SystemRandom;

/**
 * How to sign and verify. Immutable: each {@code with} method returns a changed copy. The provider {@code PQC} takes
 * one in {@link java.security.Signature#setParameter(AlgorithmParameterSpec)}.
 */
public final class SignatureOptions implements AlgorithmParameterSpec {
    /** The empty context, no pre-hash, hedged by the platform's default generator, on the caller's thread. */
    public static final SignatureOptions DEFAULT = new SignatureOptions(new byte[0], null, false, null, null);

    private static final int MAX_CONTEXT_SIZE = 255;

    private final byte[] context;
    private final @Nullable PreHash preHash;
    private final boolean deterministic;
    private final @Nullable SecureRandom random;
    private final @Nullable Executor executor;

    private SignatureOptions(
            byte[] context,
            @Nullable PreHash preHash,
            boolean deterministic,
            @Nullable SecureRandom random,
            @Nullable Executor executor) {
        this.context = context;
        this.preHash = preHash;
        this.deterministic = deterministic;
        this.random = random;
        this.executor = executor;
    }

    /**
     * Binds signatures to a context string, so that they verify under no other. For ML-DSA and SLH-DSA.
     *
     * @throws IllegalArgumentException if the context has more than 255 bytes
     */
    @Enforces({
        @Check(
                rule = "FIPS 204, Algorithms 2 to 5: the context has at most 255 bytes",
                test = "SignatureOptionsTest.rejectsContextOver255Bytes"),
        @Check(
                rule = "FIPS 205, Algorithms 22 to 25: the context has at most 255 bytes",
                test = "SignatureOptionsTest.rejectsContextOver255Bytes")
    })
    public SignatureOptions withContext(byte[] context) {
        if (context.length > MAX_CONTEXT_SIZE) {
            throw new IllegalArgumentException("a context has at most 255 bytes, not " + context.length);
        }
        return new SignatureOptions(context.clone(), preHash, deterministic, random, executor);
    }

    /** Chooses HashML-DSA or HashSLH-DSA. The library applies the hash: the caller still passes the whole message. */
    public SignatureOptions withPreHash(PreHash preHash) {
        return new SignatureOptions(context, Objects.requireNonNull(preHash), deterministic, random, executor);
    }

    /** Signs without fresh randomness, which gives up a defence against fault attacks. For ML-DSA and SLH-DSA. */
    public SignatureOptions withoutRandom() {
        return new SignatureOptions(context, preHash, true, null, executor);
    }

    /** Signs with the bytes of {@code random}. This undoes {@link #withoutRandom()}. */
    public SignatureOptions withRandom(SecureRandom random) {
        return new SignatureOptions(context, preHash, false, Objects.requireNonNull(random), executor);
    }

    /** Lets SLH-DSA spread one signature over {@code executor}, with the same output. Other schemes ignore it. */
    public SignatureOptions withExecutor(Executor executor) {
        return new SignatureOptions(context, preHash, deterministic, random, Objects.requireNonNull(executor));
    }

    /** Returns a copy of the context string. */
    public byte[] context() {
        return context.clone();
    }

    /** Returns the pre-hash, or nothing for pure signing. */
    public Optional<PreHash> preHash() {
        return Optional.ofNullable(preHash);
    }

    /** Returns the generator to sign with, or nothing for deterministic signing. */
    public Optional<SecureRandom> random() {
        return deterministic ? Optional.empty() : Optional.of(random == null ? SystemRandom.INSTANCE : random);
    }

    /** Returns the executor, or nothing if signing stays on the caller's thread. */
    public Optional<Executor> executor() {
        return Optional.ofNullable(executor);
    }
}
