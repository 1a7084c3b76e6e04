package org.qsvpn.tls.psk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.tls.protocol.ExternalPsk;
import org.qsvpn.tls.protocol.TlsException;

class SharedKeysTest {
    private static final String DIGITS = "0123456789abcdefABCDEF".repeat(3).substring(0, 64);

    private static SharedKeys parse(String text) throws EncodingException {
        return SharedKeys.parse(text.getBytes(ISO_8859_1));
    }

    private static ExternalPsk get(CompletionStage<ExternalPsk> stage) {
        return stage.toCompletableFuture().join();
    }

    @Test
    void aFileSavedAsWindowsDoesGivesTheSameKey() throws Exception {
        String file = "# Zo\u00eb's\nsite " + DIGITS + "\n";
        ExternalPsk issued = get(parse(file).issue());
        for (String charset : List.of("UTF-8", "UTF-16LE", "UTF-16BE")) {
            for (String text : List.of(file, "\ufeff" + file, file.replace("\n", "\r\n"), file.replace('\n', '\r'))) {
                SharedKeys saved = SharedKeys.parse(text.getBytes(charset));
                assertTrue(
                        issued.key().matches(get(saved.find(issued.identity())).key()));
            }
        }
    }

    @Test
    void aServerWithJoinedFilesTakesEachClientsKey() throws Exception {
        String alice = new String(SharedKeys.generateFile("alice").exposeCopy(), US_ASCII);
        String bob = new String(SharedKeys.generateFile("bob").exposeCopy(), US_ASCII);
        assertNotEquals(alice.substring(alice.length() - 65), bob.substring(bob.length() - 65));
        SharedKeys server = parse(alice + "\r\n \t" + bob.replace("\n", " \r\n"));
        for (String file : List.of(alice, bob + alice)) {
            ExternalPsk issued = get(parse(file).issue());
            ExternalPsk found = get(server.find(issued.identity()));
            assertEquals(file.equals(alice) ? "alice" : "bob", found.name());
            assertTrue(issued.key().matches(found.key()));
        }
    }

    @Test
    void eachHandshakeGetsAnotherKeyWhichIsTheHmacOfItsIdentity() throws Exception {
        SharedKeys keys = parse("site " + DIGITS);
        ExternalPsk first = get(keys.issue());
        assertFalse(first.key().matches(get(keys.issue()).key()));
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(HexFormat.of().parseHex(DIGITS), "HmacSHA256"));
        mac.update("\022qsvpn external psk".getBytes(US_ASCII));
        assertArrayEquals(mac.doFinal(first.identity()), first.key().exposeCopy());
        keys.close();
        assertThrows(IllegalStateException.class, keys::issue);
    }

    @Test
    void onlyHexadecimalDigitsAreTaken() throws EncodingException {
        for (char c = 0; c < 256; c++) {
            String text = "site " + DIGITS.substring(0, 9) + c + DIGITS.substring(10);
            if (HexFormat.isHexDigit(c)) {
                assertEquals("site", get(parse(text).issue()).name());
            } else {
                assertThrows(EncodingException.class, () -> parse(text));
            }
        }
    }

    @Test
    void aBadFileIsExplainedAndNeverQuoted() {
        Map.of(
                        "# nothing\n",
                        "holds no pre-shared key",
                        "\n" + DIGITS,
                        "line 2 is no pre-shared key",
                        DIGITS + " site",
                        "line 1 is no pre-shared key",
                        "site " + DIGITS + "00",
                        "64 hexadecimal digits",
                        "site " + DIGITS + " more",
                        "64 hexadecimal digits",
                        "a/b " + DIGITS,
                        "a key's name has",
                        "a " + DIGITS + "\na " + DIGITS,
                        "line 2 repeats",
                        "\n".repeat((4 << 20) + 1),
                        "at most 4 MiB")
                .forEach((text, expected) -> {
                    String message = assertThrows(EncodingException.class, () -> parse(text))
                            .getMessage();
                    assertTrue(message.contains(expected), message);
                    assertFalse(message.contains("0123"), message);
                });
    }

    @Test
    void anIdentityOfAnyOtherShapeIsUnknown() throws EncodingException {
        SharedKeys keys = parse("site " + DIGITS);
        byte[] good = get(keys.issue()).identity();
        for (int length = 0; length < 80; length++) {
            byte[] identity = Arrays.copyOf(good, length);
            if (length != good.length) {
                assertEquals(
                        TlsException.Reason.UNKNOWN_PSK,
                        assertThrows(TlsException.class, () -> keys.find(identity))
                                .reason());
            }
        }
    }

    @Test
    void aMissingModuleIsNamed() {
        TlsException failure = assertThrows(
                TlsException.class,
                () -> SharedKeys.inToken(Path.of("no-such-module.so"), 0, new char[4], List.of("site")));
        assertTrue(failure.getMessage().contains("no-such-module.so is missing"), failure.getMessage());
    }
}
