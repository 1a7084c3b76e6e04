package org.qsvpn.tls.internal.auth;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.schedule.Side;

/** What a CertificateVerify signs (RFC 9846, 4.5.2). */
final class SignedContent {
    private SignedContent() {}

    static byte[] of(Side signer, Bytes transcriptHash) {
        byte[] prefix = (" ".repeat(64) + "TLS 1.3, " + signer + " CertificateVerify\0").getBytes(US_ASCII);
        byte[] content = Arrays.copyOf(prefix, prefix.length + transcriptHash.length());
        transcriptHash.copyTo(content, prefix.length);
        return content;
    }
}
