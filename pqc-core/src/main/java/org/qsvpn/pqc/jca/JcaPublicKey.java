package org.qsvpn.pqc.jca;

import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.security.PublicKey;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.NamedParameterSpec;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.PublicPart;
import org.qsvpn.pqc.internal.keyinfo.SubjectPublicKeyInfos;
import org.qsvpn.pqc.internal.table.AlgorithmTable;

/** A public key as the JCA sees it. Like the JDK's, it gives its family as its algorithm and its set as parameters. */
final class JcaPublicKey implements PublicKey {
    static final String FORMAT = "X.509";

    private static final long serialVersionUID = 1L;

    private final transient PublicPart part;

    JcaPublicKey(PublicPart part) {
        this.part = part;
    }

    PublicPart part() {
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
        return SubjectPublicKeyInfos.encode(part);
    }

    /** Equal to any provider's key of the same encoding, as the JDK's are. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PublicKey key && Arrays.equals(getEncoded(), key.getEncoded());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(getEncoded());
    }

    @Override
    public String toString() {
        return part.algorithm().standardName() + " public key";
    }

    private Object writeReplace() {
        return new SerializedKey(false, getEncoded());
    }

    @SuppressWarnings("unused") // Serialization calls it.
    private void readObject(ObjectInputStream in) throws InvalidObjectException {
        throw new InvalidObjectException("a key is serialized as its encoding");
    }
}
