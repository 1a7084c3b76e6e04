package org.qsvpn.tls.internal.record;

/** RFC 9846, section 5. */
public final class RecordSizes {
    public static final int MAX_PLAINTEXT_SIZE = 16_384;
    public static final int MAX_RECORD_SIZE = 5 + MAX_PLAINTEXT_SIZE + 256;
    public static final int RECORD_OVERHEAD = 5 + 1 + 16;

    private RecordSizes() {}
}
