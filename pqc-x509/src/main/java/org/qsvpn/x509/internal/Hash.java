package org.qsvpn.x509.internal;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.internal.keyinfo.AlgorithmIdentifier;

/** The JDK's hashes, with their OIDs. SHA-1 serves only to open old key files. */
public enum Hash {
    SHA1("SHA-1", "1.3.14.3.2.26", 7, 20),
    SHA224("SHA-224", "2.16.840.1.101.3.4.2.4", 8, 28),
    SHA256("SHA-256", "2.16.840.1.101.3.4.2.1", 9, 32),
    SHA384("SHA-384", "2.16.840.1.101.3.4.2.2", 10, 48),
    SHA512("SHA-512", "2.16.840.1.101.3.4.2.3", 11, 64);

    private final String jcaName;
    private final String oid;
    private final String hmacOid;
    private final int size;

    Hash(String jcaName, String oid, int hmacArc, int size) {
        this.jcaName = jcaName;
        this.oid = oid;
        this.hmacOid = "1.2.840.113549.2." + hmacArc;
        this.size = size;
    }

    /** Finds a hash by its own OID or by that of its HMAC. */
    public static Hash of(AlgorithmIdentifier identifier) throws EncodingException {
        for (Hash hash : values()) {
            if (hash.oid.equals(identifier.oid()) || hash.hmacOid.equals(identifier.oid())) {
                identifier.requireNullParameters();
                return hash;
            }
        }
        throw new EncodingException(
                EncodingException.Reason.UNSUPPORTED, "the hash " + identifier.oid() + " is not supported");
    }

    public String jcaName() {
        return jcaName;
    }

    public String oid() {
        return oid;
    }

    public String hmacOid() {
        return hmacOid;
    }

    public int size() {
        return size;
    }

    public int blockSize() {
        return size > 32 ? 128 : 64;
    }

    public MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance(jcaName);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("this JDK lacks " + jcaName, e);
        }
    }

    public byte[] digest(byte[] message) {
        return newDigest().digest(message);
    }
}
