package org.qsvpn.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.spec.X509EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import javax.crypto.KeyAgreement;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qsvpn.tls.protocol.NamedGroup;

/**
 * Follows a key file's secret to the handshake traffic secrets, by hand from RFC 9258 and RFC 9846 with the JDK's HMAC and
 * X25519. It plays the other end itself, and shares no code with the engine's derivations.
 */
class PskScheduleTest {
    private static final HexFormat HEX = HexFormat.of();
    private static final byte[] FILE_SECRET = HEX.parseHex("c".repeat(64));
    private static final String X25519_KEY_PREFIX = "302a300506032b656e032100";

    private final List<String> keyLog = new ArrayList<>();

    private TlsSettings keyed(TlsSettings settings) {
        return settings.withGroups(List.of(NamedGroup.X25519))
                .withExternalPsk(ExternalPskTest.keys("site", 'c'))
                .withKeyLog(keyLog::add);
    }

    @ParameterizedTest
    @CsvSource({"256,1301,0001", "384,1302,0002"})
    void theServerAgrees(int bits, String suite, String kdf) throws Exception {
        KeyPair ours = KeyPairGenerator.getInstance("X25519").generateKeyPair();
        byte[] nonce = HEX.parseHex("5a".repeat(32));
        byte[] identity = importedIdentity(nonce, kdf);
        byte[] early = earlySecret(bits, nonce, identity);
        byte[] hello = message(
                1,
                hex("0303" + "11".repeat(32) + "00 0002" + suite + "0100"),
                vector(
                        2,
                        hex("002b 0003 020304  000a 0004 0002001d  000d 0004 00020905  0021 0000  002d 0002 0101"),
                        hex("0033 0026 0024 001d 0020"),
                        share(ours),
                        hex("0029"),
                        vector(
                                2,
                                vector(2, vector(2, identity), new byte[4]),
                                vector(2, vector(1, new byte[bits / 8])))));
        byte[] binder = binder(bits, early, Arrays.copyOf(hello, hello.length - 3 - bits / 8));
        System.arraycopy(binder, 0, hello, hello.length - binder.length, binder.length);

        End server = new End(TlsEngine.server(keyed(TestPki.usual().serverSettings())));
        server.receive(join(hex("160303"), vector(2, hello)));
        byte[] answer = content(server.takeRecords().get(0));
        after(answer, "0021 0000 0029 0002 0000", 0);
        assertSecrets(bits, early, agree(ours, after(answer, "0033 0024 001d 0020", 32)), join(hello, answer));
    }

    @ParameterizedTest
    @CsvSource({"384,1302,0002,0", "256,1301,0001,1"})
    void theClientAgrees(int bits, String suite, String kdf, int index) throws Exception {
        End client = new End(TlsEngine.client(
                keyed(TestPki.usual().clientSettings()).withMiddleboxCompatibility(false), TestPki.HOST));
        byte[] hello = content(client.takeRecords().get(0));
        after(hello, "0021 0000 002d 0002 0101", 0);
        byte[] nonce = after(hello, "0025 04" + HEX.formatHex(ascii("site")), 32);
        byte[] identity = importedIdentity(nonce, kdf);
        assertArrayEquals(new byte[4], after(hello, HEX.formatHex(vector(2, identity)), 4));
        byte[] early = earlySecret(bits, nonce, identity);
        // The list of binders ends the hello: one for SHA-384, and then one for SHA-256.
        int binders = hello.length - (2 + 1 + 48 + 1 + 32);
        int start = binders + 3 + 49 * index;
        assertArrayEquals(
                binder(bits, early, Arrays.copyOf(hello, binders)), Arrays.copyOfRange(hello, start, start + bits / 8));

        KeyPair ours = KeyPairGenerator.getInstance("X25519").generateKeyPair();
        byte[] answer = message(
                2,
                hex("0303" + "22".repeat(32) + "00" + suite + "00"),
                vector(
                        2,
                        hex("002b 0002 0304  0021 0000  0029 0002 000" + index + "0033 0024 001d 0020"),
                        share(ours)));
        client.receive(join(hex("160303"), vector(2, answer)));
        assertSecrets(bits, early, agree(ours, after(hello, "0033 0026 0024 001d 0020", 32)), join(hello, answer));
    }

    private static byte[] importedIdentity(byte[] nonce, String kdf) {
        return join(vector(2, vector(1, ascii("site")), nonce), hex("0000 0304" + kdf));
    }

    private static byte[] earlySecret(int bits, byte[] nonce, byte[] identity) throws GeneralSecurityException {
        byte[] epsk = hmac(256, FILE_SECRET, vector(1, ascii("qsvpn external psk")), vector(1, ascii("site")), nonce);
        byte[] epskx = hmac(256, new byte[32], epsk);
        byte[] ipskx = expandLabel(256, epskx, "derived psk", hash(256, identity), bits / 8);
        return hmac(bits, new byte[bits / 8], ipskx);
    }

    private static byte[] binder(int bits, byte[] early, byte[] truncatedHello) throws GeneralSecurityException {
        byte[] binderKey = deriveSecret(bits, early, "imp binder", new byte[0]);
        return hmac(bits, expandLabel(bits, binderKey, "finished", new byte[0], bits / 8), hash(bits, truncatedHello));
    }

    private void assertSecrets(int bits, byte[] early, byte[] shared, byte[] hellos) throws GeneralSecurityException {
        byte[] handshake = hmac(bits, deriveSecret(bits, early, "derived", new byte[0]), shared);
        assertEquals(HEX.formatHex(deriveSecret(bits, handshake, "c hs traffic", hellos)), logged("CLIENT"));
        assertEquals(HEX.formatHex(deriveSecret(bits, handshake, "s hs traffic", hellos)), logged("SERVER"));
    }

    private String logged(String side) {
        return keyLog.stream()
                .filter(line -> line.startsWith(side + "_HANDSHAKE_TRAFFIC_SECRET "))
                .map(line -> line.substring(line.lastIndexOf(' ') + 1))
                .findFirst()
                .orElseThrow();
    }

    private static byte[] deriveSecret(int bits, byte[] secret, String label, byte[] messages)
            throws GeneralSecurityException {
        return expandLabel(bits, secret, label, hash(bits, messages), bits / 8);
    }

    private static byte[] expandLabel(int bits, byte[] secret, String label, byte[] context, int length)
            throws GeneralSecurityException {
        byte[] info = join(new byte[] {0, (byte) length}, vector(1, ascii("tls13 " + label)), vector(1, context));
        byte[] first = hmac(bits, secret, info, hex("01"));
        return Arrays.copyOf(join(first, hmac(bits, secret, first, info, hex("02"))), length);
    }

    private static byte[] hmac(int bits, byte[] key, byte[]... parts) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA" + bits);
        mac.init(new SecretKeySpec(key, mac.getAlgorithm()));
        return mac.doFinal(join(parts));
    }

    private static byte[] hash(int bits, byte[] data) throws GeneralSecurityException {
        return MessageDigest.getInstance("SHA-" + bits).digest(data);
    }

    private static byte[] share(KeyPair keys) {
        return after(keys.getPublic().getEncoded(), X25519_KEY_PREFIX, 32);
    }

    private static byte[] agree(KeyPair ours, byte[] theirs) throws GeneralSecurityException {
        KeyAgreement agreement = KeyAgreement.getInstance("X25519");
        agreement.init(ours.getPrivate());
        agreement.doPhase(
                KeyFactory.getInstance("X25519")
                        .generatePublic(new X509EncodedKeySpec(join(hex(X25519_KEY_PREFIX), theirs))),
                true);
        return agreement.generateSecret();
    }

    /** Checks that {@code marker} is there, and returns the bytes that follow it. */
    private static byte[] after(byte[] data, String marker, int length) {
        int at = new String(data, ISO_8859_1).indexOf(new String(hex(marker), ISO_8859_1));
        assertTrue(at >= 0, marker);
        int start = at + hex(marker).length;
        return Arrays.copyOfRange(data, start, start + length);
    }

    private static byte[] content(byte[] record) {
        return Arrays.copyOfRange(record, 5, record.length);
    }

    private static byte[] message(int type, byte[]... body) {
        return join(new byte[] {(byte) type}, vector(3, body));
    }

    private static byte[] vector(int lengthSize, byte[]... parts) {
        byte[] content = join(parts);
        return join(hex(HEX.toHexDigits(content.length, 2 * lengthSize)), content);
    }

    private static byte[] join(byte[]... parts) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        Stream.of(parts).forEach(joined::writeBytes);
        return joined.toByteArray();
    }

    private static byte[] hex(String digits) {
        return HEX.parseHex(digits.replace(" ", ""));
    }

    private static byte[] ascii(String text) {
        return text.getBytes(US_ASCII);
    }
}
