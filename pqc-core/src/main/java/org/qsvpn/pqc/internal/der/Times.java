package org.qsvpn.pqc.internal.der;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.qsvpn.pqc.EncodingException;

/** Times as RFC 5280, 4.1.2.5 has them: UTC, whole seconds, and two-digit years from 1950 to 2049. */
final class Times {
    private static final int FIRST_SHORT_YEAR = 1950;
    private static final int LAST_SHORT_YEAR = 2049;
    private static final int LAST_YEAR = 9999;

    /** MMDDhhmmss and Z. */
    private static final int SIZE_AFTER_YEAR = 11;

    private Times() {}

    static Instant decode(byte[] bytes, int from, int to, int yearDigits) throws EncodingException {
        if (to - from != yearDigits + SIZE_AFTER_YEAR || bytes[to - 1] != 'Z') {
            throw DerReader.malformed("a time that is not in UTC and whole seconds", from);
        }
        int year = pair(bytes, from);
        if (yearDigits == 2) {
            year += 1900 + year < FIRST_SHORT_YEAR ? 2000 : 1900;
        } else {
            year = 100 * year + pair(bytes, from + 2);
        }
        int at = from + yearDigits;
        try {
            return LocalDateTime.of(
                            year,
                            pair(bytes, at),
                            pair(bytes, at + 2),
                            pair(bytes, at + 4),
                            pair(bytes, at + 6),
                            pair(bytes, at + 8))
                    .toInstant(ZoneOffset.UTC);
        } catch (DateTimeException e) {
            throw DerReader.malformed("a date that does not exist", from);
        }
    }

    private static int pair(byte[] bytes, int at) throws EncodingException {
        int tens = bytes[at] - '0';
        int ones = bytes[at + 1] - '0';
        if (tens < 0 || tens > 9 || ones < 0 || ones > 9) {
            throw DerReader.malformed("a time that is not all digits", at);
        }
        return 10 * tens + ones;
    }

    static byte[] encode(Instant instant) {
        if (instant.isBefore(startOf(0)) || !instant.isBefore(startOf(LAST_YEAR + 1))) {
            throw new IllegalArgumentException("X.509 has no time outside the years 0 to 9999: " + instant);
        }
        LocalDateTime time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
        int year = time.getYear();
        int[] pairs = {
            year / 100,
            year % 100,
            time.getMonthValue(),
            time.getDayOfMonth(),
            time.getHour(),
            time.getMinute(),
            time.getSecond()
        };
        boolean shortYear = year >= FIRST_SHORT_YEAR && year <= LAST_SHORT_YEAR;
        byte[] text = new byte[(shortYear ? 2 : 4) + SIZE_AFTER_YEAR];
        int at = 0;
        for (int i = shortYear ? 1 : 0; i < pairs.length; i++) {
            text[at++] = (byte) ('0' + pairs[i] / 10);
            text[at++] = (byte) ('0' + pairs[i] % 10);
        }
        text[at] = 'Z';
        return Der.element(shortYear ? Tag.UTC_TIME : Tag.GENERALIZED_TIME, text);
    }

    private static Instant startOf(int year) {
        return LocalDateTime.of(year, 1, 1, 0, 0).toInstant(ZoneOffset.UTC);
    }
}
