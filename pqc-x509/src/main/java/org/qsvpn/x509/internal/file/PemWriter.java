package org.qsvpn.x509.internal.file;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import java.util.Base64;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.internal.der.Der;

/** Writes the strict form of RFC 7468. */
public final class PemWriter {
    private static final Base64.Encoder LINES = Base64.getMimeEncoder(64, new byte[] {'\n'});

    private PemWriter() {}

    public static String text(String label, byte[] der) {
        return new String(block(label, der), US_ASCII);
    }

    public static Secret secret(String label, Secret der) {
        byte[] bytes = der.exposeCopy();
        try {
            return Secret.take(block(label, bytes));
        } finally {
            Arrays.fill(bytes, (byte) 0);
        }
    }

    private static byte[] block(String label, byte[] der) {
        byte[] body = LINES.encode(der);
        byte[] block = Der.join(
                ("-----BEGIN " + label + "-----\n").getBytes(US_ASCII),
                body,
                ("\n-----END " + label + "-----\n").getBytes(US_ASCII));
        Arrays.fill(body, (byte) 0);
        return block;
    }
}
