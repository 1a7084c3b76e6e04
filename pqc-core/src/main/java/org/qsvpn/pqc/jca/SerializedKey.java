package org.qsvpn.pqc.jca;

import java.io.InvalidObjectException;
import java.io.Serializable;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.internal.keyinfo.SubjectPublicKeyInfos;

/** A key's serial form. Unlike {@link java.security.KeyRep}, it reads back with no provider installed. */
final class SerializedKey implements Serializable {
    private static final long serialVersionUID = 1L;

    private final boolean isPrivate;
    private final byte[] encoding;

    SerializedKey(boolean isPrivate, byte[] encoding) {
        this.isPrivate = isPrivate;
        this.encoding = encoding;
    }

    private Object readResolve() throws InvalidObjectException {
        try {
            return isPrivate ? JcaPrivateKey.take(encoding) : new JcaPublicKey(SubjectPublicKeyInfos.decode(encoding));
        } catch (EncodingException e) {
            throw new InvalidObjectException(e.getMessage());
        }
    }
}
