package org.qsvpn.pqc.internal.message;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.PreHash;
import org.qsvpn.pqc.SignatureOptions;
import org.qsvpn.pqc.internal.Streams;

/**
 * Turns a message M into the M' that is signed (FIPS 204, Algorithms 2 to 5; FIPS 205, Algorithms 22 to 25), as it
 * arrives. Pure signing has M' = 0, |ctx|, ctx, M, and signing with a pre-hash has M' = 1, |ctx|, ctx, OID, PH(M).
 */
public final class MessageFraming implements Streams.Sink {
    private final SingleUse use = new SingleUse();
    private final Streams.Sink framed;
    private final @Nullable PreHasher preHasher;

    /** Starts a message, whose M' goes to {@code framed}. */
    public MessageFraming(SignatureOptions options, Streams.Sink framed) {
        Optional<PreHash> preHash = options.preHash();
        this.framed = framed;
        this.preHasher = preHash.isPresent() ? PreHasher.of(preHash.get()) : null;
        byte[] context = options.context();
        framed.update(new byte[] {(byte) (preHash.isPresent() ? 1 : 0), (byte) context.length}, 0, 2);
        framed.update(context, 0, context.length);
    }

    /** Takes the next piece of M. */
    @Override
    public void update(byte[] data, int offset, int length) {
        use.check();
        Objects.checkFromIndexSize(offset, length, data.length);
        (preHasher == null ? framed : preHasher).update(data, offset, length);
    }

    /** Ends M, and so M'. Any later call throws {@link IllegalStateException}. */
    public void finish() {
        use.finish();
        if (preHasher != null) {
            preHasher.finishInto(framed);
        }
    }
}
