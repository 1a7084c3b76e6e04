package org.qsvpn.pqc.internal.keyinfo;

import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.EncodingException.Reason;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.internal.der.Der;
import org.qsvpn.pqc.internal.der.DerReader;
import org.qsvpn.pqc.internal.der.Tag;

/** The envelope of a private key of any algorithm (OneAsymmetricKey, RFC 5958). Closing wipes its copy. */
public final class Pkcs8 implements AutoCloseable {
    private final AlgorithmIdentifier algorithm;
    private final byte[] privateKey;
    private final byte @Nullable [] publicKey;

    private Pkcs8(AlgorithmIdentifier algorithm, byte[] privateKey, byte @Nullable [] publicKey) {
        this.algorithm = algorithm;
        this.privateKey = privateKey;
        this.publicKey = publicKey;
    }

    public static Pkcs8 open(Secret encoded) throws EncodingException {
        byte[] bytes = encoded.exposeCopy();
        try {
            DerReader fields = DerReader.ofSequence(bytes);
            int version = fields.natural(Tag.INTEGER);
            if (version > 1) {
                throw new EncodingException(Reason.UNSUPPORTED, "the PKCS#8 version " + version + " is unknown");
            }
            AlgorithmIdentifier algorithm = AlgorithmIdentifier.read(fields);
            DerReader privateKey = fields.read(Tag.OCTET_STRING);
            fields.optional(Tag.constructed(0)); // Attributes say nothing that a key's user needs.
            byte[] publicKey = fields.hasMore() ? fields.bitString(Tag.primitive(1)) : null;
            fields.end();
            return new Pkcs8(algorithm, privateKey.rest(), publicKey);
        } finally {
            Arrays.fill(bytes, (byte) 0);
        }
    }

    /** Wraps {@code privateKey}, and wipes it. */
    public static Secret wrap(AlgorithmIdentifier algorithm, byte[] privateKey) {
        return Secret.take(Der.secretElement(
                Tag.SEQUENCE, Der.integer(0), algorithm.encoded(), Der.secretElement(Tag.OCTET_STRING, privateKey)));
    }

    public AlgorithmIdentifier algorithm() {
        return algorithm;
    }

    /** Returns a new reader over the privateKey field. */
    public DerReader privateKey() {
        return DerReader.of(privateKey);
    }

    /** Returns the public key that version 2 may carry, which the caller compares with the one that it derives. */
    public Optional<byte[]> publicKey() {
        return Optional.ofNullable(publicKey);
    }

    /** Returns the error for a private key that is stored with a public key other than its own. */
    public static EncodingException foreignPublicKey() {
        return new EncodingException(
                Reason.INCONSISTENT, "the private key is stored with a public key that does not belong to it");
    }

    @Override
    public void close() {
        Arrays.fill(privateKey, (byte) 0);
    }
}
