package org.qsvpn.pqc.jca;

import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.security.PrivateKey;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.NamedParameterSpec;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.PrivateKeyForm;
import org.qsvpn.pqc.PrivatePart;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.internal.keyinfo.PrivateKeyInfos;
import org.qsvpn.pqc.internal.table.AlgorithmTable;

/** A private key as the JCA sees it, with the PKCS#8 form in which it encodes. */
final class JcaPrivateKey implements PrivateKey {
    static final String FORMAT = "PKCS#8";

    private static final long serialVersionUID = 1L;

    private final transient PrivatePart part;
    private final transient PrivateKeyForm form;
    private transient volatile boolean destroyed;

    JcaPrivateKey(PrivatePart part, PrivateKeyForm form) {
        this.part = part;
        this.form = form;
    }

    /** Reads a key, and wipes {@code pkcs8}. The key keeps its form, so that storing it again loses no seed. */
    static JcaPrivateKey take(byte[] pkcs8) throws EncodingException {
        try (Secret encoding = Secret.take(pkcs8)) {
            PrivatePart part = PrivateKeyInfos.decode(encoding);
            Optional<Secret> seed = part.seed();
            if (seed.isEmpty()) {
                return new JcaPrivateKey(part, PrivateKeyForm.EXPANDED);
            }
            seed.get().close();
            boolean holdsExpanded = encoding.length() > part.algorithm().privateKeySize();
            return new JcaPrivateKey(part, holdsExpanded ? PrivateKeyForm.BOTH : PrivateKeyForm.SEED);
        }
    }

    PrivatePart part() {
        return part;
    }

    @Override
    public String getAlgorithm() {
        return AlgorithmTable.of(part.algorithm()).family().standardName();
    }

    /** Implements {@code AsymmetricKey.getParams} from Java 22 on. */
    public AlgorithmParameterSpec getParams() {
        return new NamedParameterSpec(part.algorithm().standardName());
    }

    @Override
    public String getFormat() {
        return FORMAT;
    }

    @Override
    public byte[] getEncoded() {
        try (Secret encoding = PrivateKeyInfos.encode(part, form)) {
            return encoding.exposeCopy();
        }
    }

    @Override
    public void destroy() {
        destroyed = true;
        part.close();
    }

    @Override
    public boolean isDestroyed() {
        return destroyed;
    }

    /** Equal to the same key in any form. */
    @Override
    public boolean equals(@Nullable Object other) {
        if (this == other) {
            return true;
        }
        if (!(other instanceof JcaPrivateKey key) || destroyed || key.destroyed) {
            return false;
        }
        try (Secret ours = part.encoded();
                Secret theirs = key.part.encoded()) {
            return part.algorithm().equals(key.part.algorithm()) && ours.matches(theirs);
        }
    }

    @Override
    public int hashCode() {
        return part.publicKey().hashCode();
    }

    @Override
    public String toString() {
        return part.algorithm().standardName() + " private key";
    }

    private Object writeReplace() {
        return new SerializedKey(true, getEncoded());
    }

    @SuppressWarnings("unused") // Serialization calls it.
    private void readObject(ObjectInputStream in) throws InvalidObjectException {
        throw new InvalidObjectException("a key is serialized as its encoding");
    }
}
