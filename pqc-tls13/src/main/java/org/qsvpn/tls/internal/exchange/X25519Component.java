package org.qsvpn.tls.internal.exchange;

import java.security.SecureRandom;
import java.util.Arrays;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.internal.x25519.X25519;

/** X25519 (RFC 7748). */
final class X25519Component implements CurveComponent {
    @Override
    public int offerSize() {
        return X25519.SIZE;
    }

    @Override
    public Key generate(SecureRandom random) {
        return new Scalar(Secret.random(X25519.SIZE, random));
    }

    private record Scalar(Secret scalar) implements Key {
        @Override
        public byte[] offer() {
            byte[] bytes = scalar.exposeCopy();
            try {
                return X25519.publicKey(bytes);
            } finally {
                Arrays.fill(bytes, (byte) 0);
            }
        }

        @Override
        public Secret finish(byte[] answer) throws EncodingException {
            byte[] bytes = scalar.exposeCopy();
            byte[] shared = new byte[X25519.SIZE];
            try {
                if (!X25519.sharedSecret(bytes, answer, shared)) {
                    throw new EncodingException(
                            EncodingException.Reason.OUT_OF_RANGE, "the X25519 point has small order");
                }
                return Secret.take(shared);
            } finally {
                Arrays.fill(bytes, (byte) 0);
            }
        }

        @Override
        public void close() {
            scalar.close();
        }
    }
}
