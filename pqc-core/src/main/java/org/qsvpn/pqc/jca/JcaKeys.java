package org.qsvpn.pqc.jca;

import java.security.InvalidKeyException;
import java.security.Key;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.util.Objects;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.PrivateKeyForm;
import org.qsvpn.pqc.PrivatePart;
import org.qsvpn.pqc.PublicPart;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.internal.keyinfo.PrivateKeyInfos;
import org.qsvpn.pqc.internal.keyinfo.SubjectPublicKeyInfos;

/**
 * Converts between this library's keys and those of {@code java.security}, from any provider. None needs to be
 * installed. To encode a key in another PKCS#8 form: {@code toJca(fromJca(key), form).getEncoded()}.
 */
public final class JcaKeys {
    private JcaKeys() {}

    /** Returns a view of {@code key} that encodes as a SubjectPublicKeyInfo. */
    public static PublicKey toJca(PublicPart key) {
        return new JcaPublicKey(key);
    }

    /**
     * Returns a view of {@code key} that encodes as PKCS#8 in {@code form}, or expanded if the key has no seed.
     * Destroying the view closes the key.
     */
    public static PrivateKey toJca(PrivatePart key, PrivateKeyForm form) {
        return new JcaPrivateKey(key, Objects.requireNonNull(form));
    }

    /** Returns the key behind one of our views, or reads another provider's key from its encoding. */
    public static PublicPart fromJca(PublicKey key) throws InvalidKeyException {
        if (key instanceof JcaPublicKey ours) {
            return ours.part();
        }
        try {
            return SubjectPublicKeyInfos.decode(encodingOf(key, JcaPublicKey.FORMAT));
        } catch (EncodingException e) {
            throw new InvalidKeyException(e.getMessage(), e);
        }
    }

    /**
     * Returns the key behind one of our views, which the two then share, or reads another provider's key from its
     * encoding.
     */
    public static PrivatePart fromJca(PrivateKey key) throws InvalidKeyException {
        if (key.isDestroyed()) {
            throw new InvalidKeyException("the key is destroyed");
        }
        if (key instanceof JcaPrivateKey ours) {
            return ours.part();
        }
        // Copied, not taken: a careless key class may hand out its own array.
        try (Secret encoding = Secret.copyOf(encodingOf(key, JcaPrivateKey.FORMAT))) {
            return PrivateKeyInfos.decode(encoding);
        } catch (EncodingException e) {
            throw new InvalidKeyException(e.getMessage(), e);
        }
    }

    private static byte[] encodingOf(Key key, String format) throws InvalidKeyException {
        byte[] encoding = format.equalsIgnoreCase(key.getFormat()) ? key.getEncoded() : null;
        if (encoding == null) {
            throw new InvalidKeyException("the " + key.getAlgorithm() + " key has no " + format + " encoding");
        }
        return encoding;
    }
}
