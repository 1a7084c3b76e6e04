package org.qsvpn.x509;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.internal.der.Der;
import org.qsvpn.pqc.internal.der.Tag;
import org.qsvpn.x509.keys.SigningScheme;

class CrlTest {
    private static Crl listing(List<byte[]> entries) throws EncodingException {
        byte[] scheme = SigningScheme.ED25519.encoded();
        byte[] body = Der.sequence(
                scheme, Name.of("CN=ca").encoded(), Der.time(Instant.EPOCH), Der.listOf(Tag.SEQUENCE, entries));
        return Crl.parse(Der.sequence(body, scheme, Der.bitString(new byte[0])));
    }

    /** The numbers repeat, and some are negative. A map in the order of insertion is the obvious version. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 64, 100_000})
    void findsTheFirstEntryOfEachNumberAndNoOther(int count) throws Exception {
        Random random = new Random(count);
        Function<Integer, BigInteger> serial =
                i -> BigInteger.valueOf(i - count / 2).multiply(BigInteger.valueOf(0x1234_5678_9ABC_DEF1L));
        Map<BigInteger, Revocation> expected = new LinkedHashMap<>();
        List<byte[]> entries = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            BigInteger number = serial.apply(random.nextInt(count));
            Instant date = Instant.ofEpochSecond(i);
            expected.putIfAbsent(number, new Revocation(number, date, Revocation.Reason.UNSPECIFIED));
            entries.add(Der.sequence(Der.integer(number), Der.time(date)));
        }
        Crl crl = listing(entries);
        assertEquals(expected.size(), crl.size());
        assertEquals(List.copyOf(expected.values()), crl.revocations());
        for (int i = -1; i <= count; i++) {
            assertEquals(Optional.ofNullable(expected.get(serial.apply(i))), crl.revocation(serial.apply(i)));
        }
    }
}
