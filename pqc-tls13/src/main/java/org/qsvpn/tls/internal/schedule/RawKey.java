package org.qsvpn.tls.internal.schedule;

import java.util.Arrays;
import javax.crypto.SecretKey;
import org.qsvpn.pqc.Secret;

/** A key for the JDK's ciphers that can be wiped, which {@code SecretKeySpec} cannot. */
public final class RawKey implements SecretKey, AutoCloseable {
    private static final long serialVersionUID = 1L;

    private final transient byte[] bytes;
    private final String algorithm;

    /** Copies {@code secret}. */
    public RawKey(Secret secret, String algorithm) {
        this.bytes = secret.exposeCopy();
        this.algorithm = algorithm;
    }

    @Override
    public String getAlgorithm() {
        return algorithm;
    }

    @Override
    public String getFormat() {
        return "RAW";
    }

    @Override
    public byte[] getEncoded() {
        return bytes.clone();
    }

    @Override
    public void close() {
        Arrays.fill(bytes, (byte) 0);
    }
}
