package org.qsvpn.pqc;

import java.io.IOException;
import java.io.InputStream;
import org.qsvpn.pqc.internal.Streams;

/**
 * The private key of a signature scheme. An option that the scheme does not have gives an
 * {@link IllegalArgumentException}.
 */
public non-sealed interface SigningKey extends PrivatePart {
    @Override
    SignatureAlgorithm algorithm();

    @Override
    VerifyingKey publicKey();

    /** Signs with {@link SignatureOptions#DEFAULT}. */
    default byte[] sign(byte[] message) {
        return sign(message, SignatureOptions.DEFAULT);
    }

    /** Signs a message that is in memory. */
    default byte[] sign(byte[] message, SignatureOptions options) {
        Signer signer = newSigner(options);
        signer.update(message, 0, message.length);
        return signer.sign();
    }

    /** Signs all that is left of {@code message}, which stays open. Memory use is that of {@link #newSigner}. */
    default byte[] sign(InputStream message, SignatureOptions options) throws IOException {
        Signer signer = newSigner(options);
        Streams.drain(message, signer::update);
        return signer.sign();
    }

    /**
     * Starts a signature over a message that arrives in pieces. Memory use is constant, except that SLH-DSA without a
     * pre-hash reads the message twice, and so holds it (up to 2 GiB).
     */
    Signer newSigner(SignatureOptions options);

    /** One signature in the making, for one thread and one use. */
    interface Signer {
        /** Adds the next piece of the message. */
        void update(byte[] data, int offset, int length);

        /** Returns the signature. Any later call throws {@link IllegalStateException}. */
        byte[] sign();
    }
}
