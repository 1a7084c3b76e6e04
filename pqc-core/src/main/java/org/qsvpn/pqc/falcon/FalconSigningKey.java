package org.qsvpn.pqc.falcon;

import java.security.SecureRandom;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.SignatureOptions;
import org.qsvpn.pqc.SigningKey;
import org.qsvpn.pqc.VerifyingKey;
import org.qsvpn.pqc.internal.falcon.ExpandedKey;
import org.qsvpn.pqc.internal.falcon.HashToPoint;
import org.qsvpn.pqc.internal.falcon.SecretBasis;
import org.qsvpn.pqc.internal.message.SingleUse;

/**
 * A Falcon private key. A tree that was wiped under a signer could make the sampler loop for ever or give away the basis,
 * so a close during a signature leaves the wiping to the last signer to finish.
 */
final class FalconSigningKey implements SigningKey {
    private final FalconVerifyingKey publicKey;
    private final SecretBasis basis;

    // All guarded by the lock of basis, which no caller can reach.
    private @Nullable ExpandedKey expanded;
    private int signers;
    private boolean closed;

    FalconSigningKey(FalconVerifyingKey publicKey, SecretBasis basis) {
        this.publicKey = publicKey;
        this.basis = basis;
    }

    @Override
    public Falcon algorithm() {
        return publicKey.algorithm();
    }

    @Override
    public VerifyingKey publicKey() {
        return publicKey;
    }

    @Override
    public Secret encoded() {
        synchronized (basis) {
            checkOpen();
            return Secret.take(basis.encode());
        }
    }

    @Override
    public Signer newSigner(SignatureOptions options) {
        algorithm().checkOptions(options);
        SecureRandom random = options.random().orElse(null);
        if (random == null) {
            throw new IllegalArgumentException(algorithm().standardName() + " has no deterministic mode");
        }
        synchronized (basis) {
            checkOpen();
        }
        return new StreamingSigner(random);
    }

    @Override
    public void close() {
        synchronized (basis) {
            closed = true;
            basis.wipe();
            wipeIfUnused();
        }
    }

    @Override
    public String toString() {
        return algorithm().standardName() + " private key";
    }

    private ExpandedKey acquire() {
        synchronized (basis) {
            checkOpen();
            if (expanded == null) {
                expanded = new ExpandedKey(basis);
            }
            signers++;
            return expanded;
        }
    }

    private void release() {
        synchronized (basis) {
            signers--;
            wipeIfUnused();
        }
    }

    private void wipeIfUnused() {
        if (closed && signers == 0 && expanded != null) {
            expanded.wipe();
            expanded = null;
        }
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("the key is closed");
        }
    }

    private final class StreamingSigner implements Signer {
        private final byte[] nonce = new byte[HashToPoint.NONCE_SIZE];
        private final SingleUse use = new SingleUse();
        private final SecureRandom random;
        private final HashToPoint message;

        StreamingSigner(SecureRandom random) {
            this.random = random;
            random.nextBytes(nonce);
            message = new HashToPoint(nonce, 0);
        }

        @Override
        public void update(byte[] data, int offset, int length) {
            use.check();
            message.update(data, offset, length);
        }

        @Override
        public byte[] sign() {
            use.finish();
            byte[] seed = new byte[ExpandedKey.SEED_SIZE];
            ExpandedKey key = acquire();
            try {
                random.nextBytes(seed);
                return key.sign(algorithm().format(), nonce, message, seed);
            } finally {
                release();
                Arrays.fill(seed, (byte) 0);
            }
        }
    }
}
