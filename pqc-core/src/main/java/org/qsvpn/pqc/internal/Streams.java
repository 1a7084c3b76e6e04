package org.qsvpn.pqc.internal;

import java.io.IOException;
import java.io.InputStream;

/** Feeds a stream to a hash in pieces. */
public final class Streams {
    private static final int PIECE_SIZE = 16 * 1024;

    /** Takes a message in pieces. */
    public interface Sink {
        /** Takes the next piece. */
        void update(byte[] data, int offset, int length);
    }

    private Streams() {}

    /** Passes all that is left of {@code in} to {@code sink}. */
    public static void drain(InputStream in, Sink sink) throws IOException {
        byte[] piece = new byte[PIECE_SIZE];
        for (int length = in.read(piece); length >= 0; length = in.read(piece)) {
            sink.update(piece, 0, length);
        }
    }
}
