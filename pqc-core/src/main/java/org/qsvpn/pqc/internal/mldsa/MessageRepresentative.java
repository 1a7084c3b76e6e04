package org.qsvpn.pqc.internal.mldsa;

import static org.qsvpn.pqc.internal.mldsa.MlDsaParameters.HASH_SIZE;

import org.qsvpn.pqc.SignatureOptions;
import org.qsvpn.pqc.internal.Streams;
import org.qsvpn.pqc.internal.keccak.Keccak;
import org.qsvpn.pqc.internal.message.MessageFraming;

/** Computes mu = H(tr || M') (FIPS 204, Algorithm 7, line 6) from a message that arrives in pieces. */
public final class MessageRepresentative implements Streams.Sink {
    private final Keccak hash;
    private final MessageFraming message;

    /** Starts a message under a key and the context and pre-hash of {@code options}. */
    public MessageRepresentative(MlDsaPublicKey key, SignatureOptions options) {
        hash = Keccak.shake256().absorb(key.tr());
        message = new MessageFraming(options, hash);
    }

    /** Returns a copy of a mu that the caller computed, or throws {@link IllegalArgumentException}. */
    public static byte[] checkedCopy(byte[] mu) {
        if (mu.length != HASH_SIZE) {
            throw new IllegalArgumentException("mu has 64 bytes, not " + mu.length);
        }
        return mu.clone();
    }

    @Override
    public void update(byte[] data, int offset, int length) {
        message.update(data, offset, length);
    }

    /** Returns mu. Any later call throws {@link IllegalStateException}. */
    public byte[] finish() {
        message.finish();
        return hash.squeeze(HASH_SIZE);
    }
}
