package org.qsvpn.x509.fuzz;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.internal.der.Der;
import org.qsvpn.pqc.internal.der.DerReader;
import org.qsvpn.pqc.internal.der.Tag;
import org.qsvpn.x509.GeneralName;
import org.qsvpn.x509.Name;
import org.qsvpn.x509.keys.PrivateKeyInfo;
import org.qsvpn.x509.keys.PublicKeyInfo;
import org.qsvpn.x509.keys.SigningScheme;

/** Whatever the DER reader accepts has one encoding, and the small schemas fail with a checked exception alone. */
public final class DerFuzzer {
    private static final int MAX_DEPTH = 12;

    private DerFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Attempt.run(() -> walk(DerReader.of(input), 0));
        Attempt.run(() -> Attempt.assertOneLine(Name.parse(input)));
        Attempt.run(() -> Attempt.assertOneLine(GeneralName.parse(input)));
        Attempt.run(() -> Attempt.assertOneLine(SigningScheme.parse(input)));
        Attempt.run(() -> Attempt.assertOneLine(PublicKeyInfo.parse(input)));
        Attempt.run(() -> PrivateKeyInfo.parse(Secret.copyOf(input)).close());
    }

    private static void walk(DerReader in, int depth) throws EncodingException {
        while (in.hasMore()) {
            int tag = in.peek();
            byte[] element = in.element();
            assertArrayEquals(
                    element, Der.element(tag, DerReader.of(element).any().rest()));
            DerReader one = DerReader.of(element);
            switch (tag) {
                case Tag.INTEGER -> assertArrayEquals(element, Der.integer(one.integer()));
                case Tag.OID -> assertArrayEquals(element, Der.oid(one.oid()));
                case Tag.UTC_TIME -> assertArrayEquals(element, Der.time(one.time()));
                case Tag.GENERALIZED_TIME -> one.time();
                case Tag.BOOLEAN -> one.flag(tag);
                case Tag.BIT_STRING -> Attempt.run(() -> one.namedBits(tag));
                default -> {
                    if ((tag & Tag.CONSTRUCTED) != 0 && depth < MAX_DEPTH) {
                        walk(one.any(), depth + 1);
                    }
                }
            }
        }
    }
}
