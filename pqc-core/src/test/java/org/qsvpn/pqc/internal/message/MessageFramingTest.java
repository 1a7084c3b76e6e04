package org.qsvpn.pqc.internal.message;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.ByteArrayOutputStream;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qsvpn.pqc.PreHash;
import org.qsvpn.pqc.SignatureOptions;
import org.qsvpn.pqc.internal.der.Der;

class MessageFramingTest {
    private static final byte[] MESSAGE = "abc".getBytes(US_ASCII);

    @Test
    void putsTheContextBeforeAPureMessage() {
        assertEquals("0000616263", HexFormat.of().formatHex(frame(SignatureOptions.DEFAULT)));
        byte[] longest = new byte[255];
        Arrays.fill(longest, (byte) 7);
        assertEquals(
                "00ff" + "07".repeat(255) + "616263",
                HexFormat.of().formatHex(frame(SignatureOptions.DEFAULT.withContext(longest))));
    }

    /** The JDK finds each hash by the OID, so it judges whether the two belong together. */
    @ParameterizedTest
    @CsvSource({
        "SHA2_256, 1", "SHA2_384, 2", "SHA2_512, 3", "SHA2_224, 4", "SHA2_512_224, 5", "SHA2_512_256, 6",
        "SHA3_224, 7", "SHA3_256, 8", "SHA3_384, 9", "SHA3_512, 10", "SHAKE_128, 11", "SHAKE_256, 12"
    })
    void namesEachPreHashByItsOid(PreHash hash, int arc) throws Exception {
        String oid = "2.16.840.1.101.3.4.2." + arc;
        assertArrayEquals(
                Der.join(
                        new byte[] {1, 1, 9},
                        Der.oid(oid),
                        MessageDigest.getInstance(oid).digest(MESSAGE)),
                frame(SignatureOptions.DEFAULT.withContext(new byte[] {9}).withPreHash(hash)));
    }

    @Test
    void keepsAFullBufferAsItWas() {
        MessageBuffer buffer = new MessageBuffer(5);
        buffer.update(MESSAGE, 0, 3);
        assertThrows(IllegalStateException.class, () -> buffer.update(MESSAGE, 0, 3));
        buffer.update(MESSAGE, 1, 2);
        assertEquals("abcbc", new String(buffer.array(), 0, buffer.length(), US_ASCII));
    }

    private static byte[] frame(SignatureOptions options) {
        ByteArrayOutputStream framed = new ByteArrayOutputStream();
        MessageFraming framing = new MessageFraming(options, framed::write);
        framing.update(MESSAGE, 0, 1);
        framing.update(MESSAGE, 1, 2);
        framing.finish();
        return framed.toByteArray();
    }
}
