package org.qsvpn.pqc;

import java.io.IOException;
import java.io.InputStream;
import org.qsvpn.pqc.internal.Streams;

/**
 * The public key of a signature scheme. Verifying returns nothing and throws, so that its result cannot be ignored. The
 * context and pre-hash must be the signer's; the options that concern only signing are ignored.
 */
public non-sealed interface VerifyingKey extends PublicPart {
    @Override
    SignatureAlgorithm algorithm();

    /** Verifies with {@link SignatureOptions#DEFAULT}. */
    default void verify(byte[] message, byte[] signature) throws BadSignatureException {
        verify(message, signature, SignatureOptions.DEFAULT);
    }

    /** Verifies a message that is in memory. */
    default void verify(byte[] message, byte[] signature, SignatureOptions options) throws BadSignatureException {
        Verifier verifier = newVerifier(options);
        verifier.update(message, 0, message.length);
        verifier.verify(signature);
    }

    /** Verifies all that is left of {@code message}, which stays open, in constant memory. */
    default void verify(InputStream message, byte[] signature, SignatureOptions options)
            throws BadSignatureException, IOException {
        Verifier verifier = newVerifier(options);
        Streams.drain(message, verifier::update);
        verifier.verify(signature);
    }

    /**
     * Starts verifying a message whose signature comes last. Falcon, and SLH-DSA without a pre-hash, hash a part of the
     * signature first, and so hold the message (up to 2 GiB).
     */
    Verifier newVerifier(SignatureOptions options);

    /** One verification under way, for one thread and one use. */
    interface Verifier {
        /** Adds the next piece of the message. */
        void update(byte[] data, int offset, int length);

        /** Verifies the signature. Any later call throws {@link IllegalStateException}. */
        void verify(byte[] signature) throws BadSignatureException;
    }
}
