package org.qsvpn.pqc.mldsa;

import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.SignatureOptions;
import org.qsvpn.pqc.SigningKey;
import org.qsvpn.pqc.internal.Sensitive;
import org.qsvpn.pqc.internal.mldsa.ExpandedPrivateKey;
import org.qsvpn.pqc.internal.mldsa.MessageRepresentative;
import org.qsvpn.pqc.internal.mldsa.MlDsaParameters;

/**
 * An ML-DSA private key. From its first signature on it keeps its expanded form and working memory, 50 to 120 KB. Threads sign
 * with it side by side. A signature under way when the key is closed finishes, and the last to finish wipes the key.
 */
public final class MlDsaSigningKey implements SigningKey {
    private final MlDsaVerifyingKey publicKey;

    /** Guards all that follows. */
    private final Object lock = new Object();

    @Sensitive
    private final byte[] encoded;

    @Sensitive
    private final byte @Nullable [] seed;

    private @Nullable ExpandedPrivateKey expanded;
    private int signaturesUnderWay;
    private boolean closed;

    /** Takes ownership of the arrays. */
    MlDsaSigningKey(MlDsaVerifyingKey publicKey, byte[] encoded, byte @Nullable [] seed) {
        this.publicKey = publicKey;
        this.encoded = encoded;
        this.seed = seed;
    }

    @Override
    public MlDsa algorithm() {
        return publicKey.algorithm();
    }

    @Override
    public MlDsaVerifyingKey publicKey() {
        return publicKey;
    }

    @Override
    public Secret encoded() {
        synchronized (lock) {
            checkOpen();
            return Secret.copyOf(encoded);
        }
    }

    @Override
    public Optional<Secret> seed() {
        synchronized (lock) {
            checkOpen();
            return seed == null ? Optional.empty() : Optional.of(Secret.copyOf(seed));
        }
    }

    @Override
    public Signer newSigner(SignatureOptions options) {
        synchronized (lock) {
            checkOpen();
        }
        MessageRepresentative mu = publicKey.startMessage(options);
        return new Signer() {
            @Override
            public void update(byte[] data, int offset, int length) {
                mu.update(data, offset, length);
            }

            @Override
            public byte[] sign() {
                return signMu(mu.finish(), options);
            }
        };
    }

    /**
     * Signs the message for which {@code mu} stands (see {@link MlDsaVerifyingKey#computeMu}). The signature verifies as
     * one over that message. Of the options only the randomness counts, as mu already holds the context and pre-hash.
     *
     * @throws IllegalArgumentException if mu does not have 64 bytes
     */
    public byte[] signMu(byte[] mu, SignatureOptions options) {
        byte[] representative = MessageRepresentative.checkedCopy(mu);
        byte[] rnd = new byte[MlDsaParameters.SEED_SIZE];
        ExpandedPrivateKey key = borrow();
        try {
            Optional<SecureRandom> random = options.random();
            if (random.isPresent()) {
                random.get().nextBytes(rnd);
            }
            return key.sign(representative, rnd);
        } finally {
            Arrays.fill(rnd, (byte) 0);
            giveBack();
        }
    }

    private ExpandedPrivateKey borrow() {
        synchronized (lock) {
            checkOpen();
            if (expanded == null) {
                expanded = new ExpandedPrivateKey(algorithm().parameters, encoded);
            }
            signaturesUnderWay++;
            return expanded;
        }
    }

    private void giveBack() {
        synchronized (lock) {
            signaturesUnderWay--;
            wipeExpandedIfDue();
        }
    }

    @Override
    public void close() {
        synchronized (lock) {
            closed = true;
            Arrays.fill(encoded, (byte) 0);
            if (seed != null) {
                Arrays.fill(seed, (byte) 0);
            }
            wipeExpandedIfDue();
        }
    }

    private void wipeExpandedIfDue() {
        if (closed && signaturesUnderWay == 0 && expanded != null) {
            expanded.wipe();
            expanded = null;
        }
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("the key is closed");
        }
    }

    /** Returns the parameter set and never the key. */
    @Override
    public String toString() {
        return algorithm().standardName() + " private key";
    }
}
