package org.qsvpn.tls.protocol;

/** The record ciphers, each with the hash of its key schedule. */
public enum CipherSuite {
    /** AES-256-GCM with SHA-384. */
    TLS_AES_256_GCM_SHA384(0x1302),
    /** AES-128-GCM with SHA-256. */
    TLS_AES_128_GCM_SHA256(0x1301),
    /** ChaCha20-Poly1305 with SHA-256. */
    TLS_CHACHA20_POLY1305_SHA256(0x1303);

    private final int code;

    CipherSuite(int code) {
        this.code = code;
    }

    /** Returns the code point. */
    public int code() {
        return code;
    }
}
