package org.qsvpn.pqc.internal.falcon;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.qsvpn.pqc.BadSignatureException.Reason.MALFORMED;
import static org.qsvpn.pqc.BadSignatureException.Reason.WRONG_LENGTH;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.qsvpn.pqc.BadSignatureException;

/** Each refused signature differs from an accepted one in the single rule that the test names. */
class SignatureFormatTest {
    private static final FalconParameters PARAMETERS = FalconParameters.FALCON_512;
    private static final SignatureFormat COMPRESSED = new SignatureFormat(PARAMETERS, 752, false);
    private static final SignatureFormat PADDED = new SignatureFormat(PARAMETERS, 666, true);
    private static final byte[] NONCE = new byte[40];

    @Test
    void codesEveryValueAsTheSpecificationDoes() throws BadSignatureException {
        for (int value = -2047; value <= 2047; value++) {
            int[] s2 = new int[512];
            s2[Math.floorMod(value, 510)] = value;
            s2[510] = -value;
            s2[511] = value;
            byte[] expected = Plain.signature(PARAMETERS, Plain.codes(s2));
            assertArrayEquals(expected, COMPRESSED.encodeVartime(NONCE, s2));
            assertArrayEquals(s2, decode(COMPRESSED, expected));
            assertArrayEquals(padded(expected), PADDED.encodeVartime(NONCE, s2));
            assertArrayEquals(s2, decode(PADDED, padded(expected)));
        }
    }

    @Test
    void rejectsLengthOutsideTheForm() throws BadSignatureException {
        byte[] shortest = withExtraBits(0);
        assertArrayEquals(new int[512], decode(COMPRESSED, shortest));
        reject(COMPRESSED, Arrays.copyOf(shortest, shortest.length - 1), WRONG_LENGTH);
        reject(COMPRESSED, new byte[0], WRONG_LENGTH);
        assertEquals(384, decode(COMPRESSED, withExtraBits(8 * (752 - 617)))[0]);
        reject(COMPRESSED, withExtraBits(8 * (752 - 617) + 1), WRONG_LENGTH);
        for (int length : new int[] {0, shortest.length, 665, 667}) {
            reject(PADDED, Arrays.copyOf(shortest, length), WRONG_LENGTH);
        }
    }

    @Test
    void rejectsWrongHeader() {
        for (int header = 0; header < 256; header++) {
            byte[] signature = withExtraBits(0);
            signature[0] = (byte) header;
            if (header != 0x39) {
                reject(COMPRESSED, signature, MALFORMED);
                reject(PADDED, padded(signature), MALFORMED);
            }
        }
    }

    @Test
    void rejectsMinusZero() {
        for (int j : new int[] {0, 1, 510, 511}) {
            rejectInBothForms(
                    Plain.code(0).repeat(j) + "100000001" + Plain.code(0).repeat(511 - j));
        }
    }

    @Test
    void rejectsMagnitudeOver2047() {
        for (int value : new int[] {2048, -2048, 128 * 60, 128 * 256}) {
            rejectInBothForms(Plain.code(value) + Plain.code(0).repeat(511));
            rejectInBothForms(Plain.code(0).repeat(511) + Plain.code(value));
        }
    }

    @Test
    void rejectsMissingLastCoefficient() {
        for (int extra = 0; extra < 8; extra++) {
            String first511 =
                    Plain.code(2000) + Plain.code(128 * extra) + Plain.code(0).repeat(509);
            rejectInBothForms(first511);
            rejectInBothForms(first511 + "00000001");
        }
        // The bytes run out long before the coefficients do.
        rejectInBothForms(Plain.code(2047).repeat(200));
    }

    @Test
    void rejectsStrayBitsInTheLastByte() {
        for (int used = 1; used < 8; used++) {
            for (int bit = 0; bit < 8 - used; bit++) {
                byte[] signature = withExtraBits(used);
                signature[signature.length - 1] |= (byte) (1 << bit);
                reject(COMPRESSED, signature, MALFORMED);
                reject(PADDED, padded(signature), MALFORMED);
            }
        }
    }

    @Test
    void rejectsStrayPadding() {
        for (int at = 617; at < 666; at++) {
            byte[] signature = padded(withExtraBits(0));
            signature[at] = (byte) (1 << (at % 8));
            reject(PADDED, signature, MALFORMED);
        }
    }

    @Test
    void rejectsTrailingByte() {
        for (int used = 0; used < 8; used++) {
            byte[] signature = withExtraBits(used);
            reject(COMPRESSED, Arrays.copyOf(signature, signature.length + 1), MALFORMED);
            reject(COMPRESSED, padded(signature), MALFORMED);
        }
    }

    @Test
    void encodesOnlyWhatFits() throws BadSignatureException {
        int room = 8 * (666 - 617);
        assertArrayEquals(withExtraBits(room), PADDED.encodeVartime(NONCE, spread(room)));
        assertArrayEquals(spread(room), decode(PADDED, withExtraBits(room)));
        assertNull(PADDED.encodeVartime(NONCE, spread(room + 1)));
        int[] s2 = new int[512];
        s2[7] = -2048;
        assertNull(COMPRESSED.encodeVartime(NONCE, s2));
    }

    /** Returns an s2 whose code is that many bits longer than the shortest. */
    private static int[] spread(int extraBits) {
        int[] s2 = new int[512];
        for (int i = 0; i < extraBits; i++) {
            s2[i % 512] += 128;
        }
        return s2;
    }

    private static byte[] withExtraBits(int extraBits) {
        return Plain.signature(PARAMETERS, Plain.codes(spread(extraBits)));
    }

    private static byte[] padded(byte[] signature) {
        assertTrue(signature.length <= 666);
        return Arrays.copyOf(signature, 666);
    }

    private static int[] decode(SignatureFormat format, byte[] signature) throws BadSignatureException {
        int[] s2 = new int[512];
        format.startHash(signature);
        format.decode(signature, s2);
        return s2;
    }

    private static void rejectInBothForms(String bits) {
        byte[] signature = Plain.signature(PARAMETERS, bits);
        reject(COMPRESSED, signature, MALFORMED);
        reject(PADDED, padded(signature), MALFORMED);
    }

    private static void reject(SignatureFormat format, byte[] signature, BadSignatureException.Reason reason) {
        assertEquals(
                reason,
                assertThrows(BadSignatureException.class, () -> decode(format, signature))
                        .reason());
    }
}
