package org.qsvpn.tls.internal.ticket;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.qsvpn.tls.internal.auth.Showing;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.message.CertificateMessage;
import org.qsvpn.tls.internal.message.CodePoints;
import org.qsvpn.tls.internal.message.Reader;
import org.qsvpn.tls.internal.message.Writer;
import org.qsvpn.tls.protocol.CipherSuite;
import org.qsvpn.tls.protocol.SignatureScheme;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.x509.Certificate;

/**
 * What a server must remember of a session, beside its key. Only the process that wrote it can open it, so its format
 * has no version.
 *
 * @param expiry counted from the full handshake, so that resuming cannot put off the next one for ever
 * @param askedForCertificate whether that handshake asked for the client's
 * @param classical whether the ticket's key rests on a classical key exchange
 * @param server how the server authenticated, without its certificates
 * @param client how the client did
 */
public record TicketState(
        CipherSuite suite,
        Instant expiry,
        Optional<String> serverName,
        boolean askedForCertificate,
        boolean classical,
        Showing server,
        Showing client) {

    Bytes encode() {
        long seconds = expiry.getEpochSecond();
        Writer out = new Writer()
                .number(2, suite.code())
                .number(4, (int) (seconds >> 32))
                .number(4, (int) seconds);
        out.vector(1, Bytes.of(serverName.orElse("").getBytes(US_ASCII)));
        out.number(1, askedForCertificate ? 1 : 0).number(1, classical ? 1 : 0);
        write(out, server, List.of());
        write(out, client, client.certificates());
        return out.toBytes();
    }

    private static void write(Writer out, Showing showing, List<Certificate> certificates) {
        out.number(2, showing.scheme().map(SignatureScheme::code).orElse(0))
                .number(1, showing.postQuantum() ? 1 : 0)
                .vector(3, CertificateMessage.encode(certificates).body());
    }

    static TicketState decode(Bytes encoded) throws TlsException {
        Reader in = encoded.reader("ticket");
        CipherSuite suite = CodePoints.suite(in.number(2)).orElseThrow();
        Instant expiry = Instant.ofEpochSecond((long) in.number(4) << 32 | Integer.toUnsignedLong(in.number(4)));
        Optional<String> serverName =
                Optional.of(new String(in.vector(1, 0).toArray(), US_ASCII)).filter(name -> !name.isEmpty());
        return new TicketState(suite, expiry, serverName, in.number(1) == 1, in.number(1) == 1, read(in), read(in));
    }

    private static Showing read(Reader in) throws TlsException {
        Optional<SignatureScheme> scheme = CodePoints.scheme(in.number(2));
        boolean postQuantum = in.number(1) == 1;
        return new Showing(CertificateMessage.parseBody(in.vector(3, 0)), scheme, postQuantum);
    }
}
