package org.qsvpn.tls.internal.schedule;

import static java.nio.charset.StandardCharsets.US_ASCII;

import org.qsvpn.pqc.Secret;
import org.qsvpn.tls.internal.message.Bytes;

/** The secrets that an open connection keeps beside its traffic secrets. It is safe to share between threads. */
public record SessionSecrets(SuiteHash hash, Secret exporterSecret, Secret resumptionSecret) implements AutoCloseable {
    /** A label and its prefix have at most 255 bytes. */
    private static final int MAX_LABEL_LENGTH = 249;

    /** TLS-Exporter (RFC 9846, 7.5). */
    public Secret export(String label, byte[] context, int length) {
        if (label.isEmpty()
                || label.length() > MAX_LABEL_LENGTH
                || !US_ASCII.newEncoder().canEncode(label)) {
            throw new IllegalArgumentException("an exporter's label has 1 to 249 ASCII characters");
        }
        if (length < 1 || length > 255 * hash.size()) {
            throw new IllegalArgumentException("an exporter gives 1 to " + 255 * hash.size() + " bytes, not " + length);
        }
        try (Secret labelled = hash.derive(exporterSecret, label, hash.emptyHash())) {
            return hash.expandLabel(
                    labelled, "exporter", Bytes.of(hash.newDigest().digest(context)), length);
        }
    }

    /** Returns the pre-shared key of the ticket with this nonce (RFC 9846, 4.7.1). */
    public Secret ticketKey(Bytes nonce) {
        return hash.derive(resumptionSecret, "resumption", nonce);
    }

    @Override
    public void close() {
        exporterSecret.close();
        resumptionSecret.close();
    }
}
