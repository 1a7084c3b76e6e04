package org.qsvpn.tls.internal.record;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import javax.crypto.Cipher;
import org.jspecify.annotations.Nullable;

/**
 * Arrays through which a record in a direct buffer passes the cipher. The JDK's GCM takes such a buffer in small pieces,
 * which costs more than copying it out and back. They are pooled, so that an idle connection holds none.
 */
final class Staging {
    private static final int POOL_SIZE = 64;

    /** A thread that finds its slot empty makes new arrays. */
    private static final AtomicReferenceArray<@Nullable Staging> POOL = new AtomicReferenceArray<>(POOL_SIZE);

    // Two, since the JDK allocates to decrypt within one array.
    private final byte[] input = new byte[RecordSizes.MAX_RECORD_SIZE];
    private final byte[] output = new byte[RecordSizes.MAX_RECORD_SIZE];

    private Staging() {}

    /** Finishes {@code cipher} on a part of {@code source}, into {@code target} at {@code to}. No position moves. */
    static void crypt(Cipher cipher, ByteBuffer source, int from, int length, ByteBuffer target, int to)
            throws GeneralSecurityException {
        int slot = Math.floorMod(System.identityHashCode(Thread.currentThread()), POOL_SIZE);
        Staging pooled = POOL.getAndSet(slot, null);
        Staging staging = pooled == null ? new Staging() : pooled;
        try {
            source.get(from, staging.input, 0, length);
            target.put(to, staging.output, 0, cipher.doFinal(staging.input, 0, length, staging.output, 0));
        } finally {
            // One of them holds plaintext.
            Arrays.fill(staging.input, 0, length, (byte) 0);
            Arrays.fill(staging.output, 0, length, (byte) 0);
            POOL.setRelease(slot, staging);
        }
    }
}
