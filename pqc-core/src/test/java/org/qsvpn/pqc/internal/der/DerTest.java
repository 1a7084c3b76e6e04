package org.qsvpn.pqc.internal.der;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HexFormat;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.qsvpn.pqc.EncodingException;

class DerTest {
    private static final HexFormat HEX = HexFormat.of();

    @ParameterizedTest
    @CsvSource({
        "1.2.840.113549.1.1.11, 06092a864886f70d01010b",
        "2.999.3, 0603883703",
        "0.0, 060100",
        "2.25.340282366920938463463374607431768211455, 06146983ffffffffffffffffffffffffffffffffff7f"
    })
    void encodesObjectIdentifiers(String dotted, String hex) throws EncodingException {
        assertEquals(hex, HEX.formatHex(Der.oid(dotted)));
        assertEquals(dotted, DerReader.of(HEX.parseHex(hex)).oid());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "1", "3.1", "1.40", "1..2", "1.02", "1.-2", "1.2.", "a.b"})
    void refusesToWriteWhatIsNoObjectIdentifier(String dotted) {
        assertThrows(IllegalArgumentException.class, () -> Der.oid(dotted));
    }

    @ParameterizedTest
    @CsvSource({
        "3080, indefinite",
        "30810100, shortest",
        "3082008000, shortest",
        "30847fffffff, cut short",
        "3084ffffffff, cut short",
        "30850100000000, cut short",
        "30, cut short",
        "1f0100, tag",
        "0000, tag",
        "0200, shortest",
        "02020001, shortest",
        "0202ff80, shortest",
        "010101, BOOLEAN",
        "0100, BOOLEAN",
        "0600, empty",
        "06022a80, unfinished",
        "06032a8001, shortest",
        "0300, length",
        "030101, length",
        "03020101, unused",
        "05000500, unexpected"
    })
    void refusesWhatIsNotDer(String hex, String cause) {
        var error = assertThrows(EncodingException.class, () -> {
            DerReader in = DerReader.of(HEX.parseHex(hex));
            switch (in.peek()) {
                case Tag.INTEGER -> in.integer();
                case Tag.BOOLEAN -> in.flag(Tag.BOOLEAN);
                case Tag.OID -> in.oid();
                case Tag.BIT_STRING -> in.namedBits(Tag.BIT_STRING);
                default -> in.any();
            }
            in.end();
        });
        assertTrue(error.getMessage().contains(cause), error.getMessage());
    }

    @ParameterizedTest
    @CsvSource({
        "1949-12-31T23:59:59Z, 19491231235959Z",
        "1950-01-01T00:00:00Z, 500101000000Z",
        "2049-12-31T23:59:59Z, 491231235959Z",
        "2050-01-01T00:00:00Z, 20500101000000Z"
    })
    void changesTheFormOfTimesAt1950And2050(Instant instant, String text) throws EncodingException {
        assertArrayEquals(time(text), Der.time(instant));
        assertEquals(instant, DerReader.of(time(text)).time());
    }

    @ParameterizedTest
    @ValueSource(strings = {"260230000000Z", "260101240000Z", "2601010000Z", "2601010000-1Z", "20260101000000.5Z"})
    void refusesOtherTimes(String text) {
        assertThrows(EncodingException.class, () -> DerReader.of(time(text)).time());
    }

    private static byte[] time(String text) {
        return Der.element(
                text.length() <= 13 ? Tag.UTC_TIME : Tag.GENERALIZED_TIME, text.getBytes(StandardCharsets.US_ASCII));
    }

    @Test
    void writesFlagsWithoutTrailingZeros() {
        assertEquals("03020106", HEX.formatHex(Der.namedBits(1 << 5 | 1 << 6)));
        assertEquals("0303070080", HEX.formatHex(Der.namedBits(1 << 8)));
        assertEquals("030100", HEX.formatHex(Der.namedBits(0)));
    }

    @Property(tries = 200)
    void readsWhatItWrites(
            @ForAll BigInteger number,
            @ForAll @IntRange(max = 70_000) int length,
            @ForAll @IntRange(max = 0xffffff) int flags,
            @ForAll @LongRange(min = -62_167_219_200L, max = 253_402_300_799L) long second,
            @ForAll @LongRange long arc,
            @ForAll boolean flag)
            throws EncodingException {
        Instant instant = Instant.ofEpochSecond(second);
        String oid = "2." + arc + "." + BigInteger.valueOf(arc).pow(2);
        DerReader in = DerReader.ofSequence(Der.sequence(
                Der.flag(flag),
                Der.integer(number),
                Der.octetString(new byte[length]),
                Der.namedBits(flags),
                Der.time(instant),
                Der.oid(oid)));
        assertEquals(flag, in.flag(Tag.BOOLEAN));
        assertEquals(number, in.integer());
        assertEquals(length, in.octetString().length);
        assertEquals(flags, in.namedBits(Tag.BIT_STRING));
        assertEquals(instant, in.time());
        assertEquals(oid, in.oid());
        in.end();
    }
}
