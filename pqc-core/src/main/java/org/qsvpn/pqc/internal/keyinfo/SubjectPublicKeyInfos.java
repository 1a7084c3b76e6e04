package org.qsvpn.pqc.internal.keyinfo;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.PublicPart;
import org.qsvpn.pqc.internal.der.Der;
import org.qsvpn.pqc.internal.der.DerReader;
import org.qsvpn.pqc.internal.der.Tag;
import org.qsvpn.pqc.internal.table.AlgorithmTable;

/** Public keys as RFC 5280, 4.1.2.7 wraps them. The BIT STRING holds the specification's own encoding. */
public final class SubjectPublicKeyInfos {
    /** What precedes the key, by OID. All keys of a parameter set have one size, and so one header. */
    private static final Map<String, byte[]> HEADERS = new ConcurrentHashMap<>();

    private SubjectPublicKeyInfos() {}

    public static byte[] encode(PublicPart key) {
        String oid = AlgorithmTable.of(key.algorithm()).oid();
        byte[] raw = key.encoded();
        byte[] header = HEADERS.get(oid);
        if (header == null) {
            byte[] whole = wrap(AlgorithmIdentifier.of(oid), raw);
            header = Arrays.copyOf(whole, whole.length - raw.length);
            HEADERS.put(oid, header);
        }
        return Der.join(header, raw);
    }

    /** Wraps a key of any algorithm. */
    public static byte[] wrap(AlgorithmIdentifier algorithm, byte[] key) {
        return Der.sequence(algorithm.encoded(), Der.bitString(key));
    }

    public static PublicPart decode(byte[] encoded) throws EncodingException {
        DerReader fields = DerReader.ofSequence(encoded);
        AlgorithmIdentifier identifier = AlgorithmIdentifier.read(fields);
        byte[] key = fields.bitString(Tag.BIT_STRING);
        fields.end();
        return KeyOids.algorithmOf(identifier).parsePublicKey(key);
    }
}
