package org.qsvpn.tls.internal.schedule;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import javax.crypto.Mac;
import org.qsvpn.pqc.Secret;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.message.Writer;
import org.qsvpn.tls.protocol.CipherSuite;

/** A suite's hash, with HMAC and HKDF (RFC 5869) over it. It is safe to share between threads. */
public final class SuiteHash {
    public static final SuiteHash SHA_256 = new SuiteHash("SHA-256", "HmacSHA256", 32);
    public static final SuiteHash SHA_384 = new SuiteHash("SHA-384", "HmacSHA384", 48);

    private static final Bytes LABEL_PREFIX = Bytes.of("tls13 ".getBytes(US_ASCII));

    private final String digestName;
    private final String macName;
    private final int size;
    private final RawKey blankKey;
    /** Never used itself: copying it is cheaper than a search of the providers. */
    private final Mac macPrototype;

    private final Bytes emptyHash;

    private SuiteHash(String digestName, String macName, int size) {
        this.digestName = digestName;
        this.macName = macName;
        this.size = size;
        this.blankKey = new RawKey(Secret.take(new byte[size]), macName);
        try {
            macPrototype = Mac.getInstance(macName);
            macPrototype.init(blankKey);
            emptyHash = Bytes.of(MessageDigest.getInstance(digestName).digest());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JDK lacks " + macName, e);
        }
    }

    public static SuiteHash of(CipherSuite suite) {
        return switch (suite) {
            case TLS_AES_256_GCM_SHA384 -> SHA_384;
            case TLS_AES_128_GCM_SHA256, TLS_CHACHA20_POLY1305_SHA256 -> SHA_256;
        };
    }

    /** Tells whether a pre-shared key of one suite may be used with the other. */
    public static boolean isShared(CipherSuite one, CipherSuite other) {
        return of(one).size == of(other).size;
    }

    public int size() {
        return size;
    }

    Bytes emptyHash() {
        return emptyHash;
    }

    /** Returns the "0" of the key schedule. */
    Secret zeros() {
        return Secret.take(new byte[size]);
    }

    MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance(digestName);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("this JDK lacks " + digestName, e);
        }
    }

    /** HKDF-Extract. */
    public Secret extract(Secret salt, Secret input) {
        byte[] bytes = input.exposeCopy();
        try {
            return Secret.take(hmac(salt, bytes));
        } finally {
            Arrays.fill(bytes, (byte) 0);
        }
    }

    /** Derive-Secret, given the hash of the messages. */
    public Secret derive(Secret secret, String label, Bytes transcriptHash) {
        return expandLabel(secret, label, transcriptHash, size);
    }

    /** HKDF-Expand-Label, for a length of at most 255 hashes. */
    public Secret expandLabel(Secret secret, String label, Bytes context, int length) {
        byte[] info = new Writer()
                .number(2, length)
                .number(1, LABEL_PREFIX.length() + label.length())
                .bytes(LABEL_PREFIX)
                .bytes(Bytes.of(label.getBytes(US_ASCII)))
                .vector(1, context)
                .toBytes()
                .toArray();
        byte[] output = new byte[length];
        byte[] block = new byte[0];
        Mac mac = keyedMac(secret);
        for (int done = 0, counter = 1; done < length; done += size, counter++) {
            mac.update(block);
            Arrays.fill(block, (byte) 0);
            mac.update(info);
            mac.update((byte) counter);
            block = mac.doFinal();
            System.arraycopy(block, 0, output, done, Math.min(size, length - done));
        }
        Arrays.fill(block, (byte) 0);
        setKey(mac, blankKey);
        return Secret.take(output);
    }

    /** Returns the verify_data of a Finished message, which is also how a binder is made (RFC 9846, 4.5.3). */
    Bytes verifyData(Secret baseKey, Bytes transcriptHash) {
        try (Secret key = expandLabel(baseKey, "finished", Bytes.EMPTY, size)) {
            return Bytes.of(hmac(key, transcriptHash.toArray()));
        }
    }

    public byte[] hmac(Secret key, byte[] data) {
        Mac mac = keyedMac(key);
        byte[] tag = mac.doFinal(data);
        // A Mac keeps its padded key until it gets another.
        setKey(mac, blankKey);
        return tag;
    }

    private Mac keyedMac(Secret secret) {
        Mac mac = newMac();
        try (RawKey key = new RawKey(secret, macName)) {
            setKey(mac, key);
        }
        return mac;
    }

    private Mac newMac() {
        try {
            return (Mac) macPrototype.clone();
        } catch (CloneNotSupportedException notCloneable) {
            try {
                return Mac.getInstance(macName);
            } catch (NoSuchAlgorithmException e) {
                throw new IllegalStateException("this JDK lacks " + macName, e);
            }
        }
    }

    private static void setKey(Mac mac, RawKey key) {
        try {
            mac.init(key);
        } catch (InvalidKeyException e) {
            throw new IllegalStateException(mac.getAlgorithm() + " refuses a raw key", e);
        }
    }
}
