package org.qsvpn.x509.keys;

import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.internal.der.Der;
import org.qsvpn.pqc.internal.der.DerReader;
import org.qsvpn.pqc.internal.der.Tag;
import org.qsvpn.pqc.internal.keyinfo.AlgorithmIdentifier;
import org.qsvpn.x509.internal.Hash;

/** RSASSA-PSS-params (RFC 4055, 3.1), with one hash for the message and the mask. */
record PssParameters(Hash hash, int saltSize) {
    private static final String MGF1 = "1.2.840.113549.1.1.8";
    private static final int DEFAULT_SALT_SIZE = 20;
    private static final int MAX_SALT_SIZE = 2048;

    static PssParameters read(DerReader in) throws EncodingException {
        DerReader fields = in.last(Tag.SEQUENCE);
        DerReader hashField = fields.optional(Tag.constructed(0));
        DerReader maskField = fields.optional(Tag.constructed(1));
        DerReader saltField = fields.optional(Tag.constructed(2));
        DerReader trailerField = fields.optional(Tag.constructed(3));
        fields.end();
        if (hashField == null || maskField == null) {
            throw unsupported();
        }
        Hash hash = Hash.of(AlgorithmIdentifier.read(hashField));
        AlgorithmIdentifier mask = AlgorithmIdentifier.read(maskField);
        int saltSize = saltField == null ? DEFAULT_SALT_SIZE : saltField.natural(Tag.INTEGER);
        if (hash == Hash.SHA1
                || !mask.oid().equals(MGF1)
                || Hash.of(AlgorithmIdentifier.read(mask.parameters())) != hash
                || saltSize > MAX_SALT_SIZE
                || (trailerField != null && trailerField.natural(Tag.INTEGER) != 1)) {
            throw unsupported();
        }
        return new PssParameters(hash, saltSize);
    }

    private static EncodingException unsupported() {
        return new EncodingException(
                EncodingException.Reason.UNSUPPORTED, "RSA-PSS is supported with SHA-2, and MGF1 of the same hash");
    }

    byte[] encoded() {
        byte[] digest = new AlgorithmIdentifier(hash.oid(), Der.nullValue()).encoded();
        return Der.sequence(
                Der.explicit(0, digest),
                Der.explicit(1, new AlgorithmIdentifier(MGF1, digest).encoded()),
                saltSize == DEFAULT_SALT_SIZE ? Der.absent() : Der.explicit(2, Der.integer(saltSize)));
    }
}
