package org.qsvpn.kat.rsp;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.qsvpn.kat.random.HqcRandom;
import org.qsvpn.kat.random.NistRandom;
import org.qsvpn.pqc.Algorithm;
import org.qsvpn.pqc.DecapsulationKey;
import org.qsvpn.pqc.Encapsulation;
import org.qsvpn.pqc.KemAlgorithm;
import org.qsvpn.pqc.PrivatePart;
import org.qsvpn.pqc.SignatureAlgorithm;
import org.qsvpn.pqc.SignatureOptions;
import org.qsvpn.pqc.SigningKey;
import org.qsvpn.pqc.falcon.Falcon;
import org.qsvpn.pqc.hqc.Hqc;

/** The records of a NIST KAT file, for any algorithm. Each is also decapsulated or verified. */
public final class KatText {
    /** The number of records in a file. */
    public static final int RECORDS = 100;

    private static final int MESSAGE_STEP = 33;
    private static final int FALCON_NONCE_SIZE = 40;

    private KatText() {}

    /** Returns the first {@code count} records. Joined by empty lines, they are the text whose digest is published. */
    public static List<String> records(Algorithm algorithm, int count) throws GeneralSecurityException {
        byte[] masterSeed = new byte[NistRandom.SEED_SIZE];
        for (int i = 0; i < masterSeed.length; i++) {
            masterSeed[i] = (byte) i;
        }
        SecureRandom master = generator(algorithm, masterSeed);
        List<String> records = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            byte[] seed = draw(master, NistRandom.SEED_SIZE);
            SecureRandom random = generator(algorithm, seed);
            String body = algorithm instanceof SignatureAlgorithm scheme
                    ? signatureLines(scheme, draw(master, MESSAGE_STEP * (i + 1)), random)
                    : kemLines((KemAlgorithm) algorithm, random);
            records.add("count = " + i + "\n" + line("seed", seed) + body);
        }
        return records;
    }

    private static SecureRandom generator(Algorithm algorithm, byte[] seed) {
        return algorithm instanceof Hqc ? new HqcRandom(seed) : new NistRandom(seed);
    }

    private static byte[] draw(SecureRandom random, int length) {
        byte[] drawn = new byte[length];
        random.nextBytes(drawn);
        return drawn;
    }

    /** Returns the text of a file with these records. */
    public static String join(List<String> records) {
        return String.join("\n", records);
    }

    /** Returns the lines pk, sk, ct and ss of one record. */
    public static String kemLines(KemAlgorithm kem, SecureRandom random) throws GeneralSecurityException {
        DecapsulationKey key = kem.generate(random);
        Encapsulation sent = kem.parsePublicKey(key.publicKey().encoded()).encapsulate(random);
        if (!kem.parsePrivateKey(key.encoded()).decapsulate(sent.ciphertext()).matches(sent.secret())) {
            throw new GeneralSecurityException("decapsulation gives another secret");
        }
        return keyLines(key)
                + line("ct", sent.ciphertext())
                + line("ss", sent.secret().exposeCopy());
    }

    private static String signatureLines(SignatureAlgorithm scheme, byte[] message, SecureRandom random)
            throws GeneralSecurityException {
        SigningKey key = scheme.generate(random);
        byte[] signature = key.sign(message, SignatureOptions.DEFAULT.withRandom(random));
        scheme.parsePublicKey(key.publicKey().encoded()).verify(message, signature);
        byte[] signed = scheme == Falcon.FALCON_512 || scheme == Falcon.FALCON_1024
                ? falconSignedMessage(signature, message)
                : ByteBuffer.allocate(signature.length + message.length)
                        .put(signature)
                        .put(message)
                        .array();
        return "mlen = " + message.length + "\n" + line("msg", message) + keyLines(key) + "smlen = " + signed.length
                + "\n" + line("sm", signed);
    }

    /** Falcon 1.2, 3.11.6: a length, the nonce, the message, and the signature with header 0x20 + logn and no nonce. */
    private static byte[] falconSignedMessage(byte[] signature, byte[] message) {
        int bodyStart = 1 + FALCON_NONCE_SIZE;
        return ByteBuffer.allocate(2 + signature.length + message.length)
                .putShort((short) (signature.length - FALCON_NONCE_SIZE))
                .put(signature, 1, FALCON_NONCE_SIZE)
                .put(message)
                .put((byte) (signature[0] - 0x10))
                .put(signature, bodyStart, signature.length - bodyStart)
                .array();
    }

    private static String keyLines(PrivatePart key) {
        return line("pk", key.publicKey().encoded()) + line("sk", key.encoded().exposeCopy());
    }

    private static String line(String name, byte[] value) {
        return name + " = " + HexFormat.of().withUpperCase().formatHex(value) + "\n";
    }
}
