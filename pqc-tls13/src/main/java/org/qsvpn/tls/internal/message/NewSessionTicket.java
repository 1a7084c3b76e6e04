package org.qsvpn.tls.internal.message;

import java.time.Duration;
import org.qsvpn.tls.protocol.TlsException;

/** The NewSessionTicket message (RFC 9846, 4.7.1). */
public record NewSessionTicket(Duration lifetime, int ageAdd, Bytes nonce, Bytes ticket) {
    public static final Duration MAX_LIFETIME = Duration.ofDays(7);

    /** A ticket has to fit in the 65,535 bytes of a ClientHello's extensions, beside a key share and the rest. */
    public static final int MAX_TICKET_SIZE = 40_000;

    public static NewSessionTicket parse(Message message) throws TlsException {
        Reader body = message.reader();
        long seconds = Math.min(Integer.toUnsignedLong(body.number(4)), MAX_LIFETIME.toSeconds());
        NewSessionTicket ticket =
                new NewSessionTicket(Duration.ofSeconds(seconds), body.number(4), body.vector(1, 0), body.vector(2, 1));
        Extensions.parse(body).allowOnly(message.type(), ExtensionType.EARLY_DATA);
        body.end();
        return ticket;
    }

    public Message encode() {
        return Message.of(
                HandshakeType.NEW_SESSION_TICKET,
                body -> body.number(4, (int) lifetime.toSeconds())
                        .number(4, ageAdd)
                        .vector(1, nonce)
                        .vector(2, ticket)
                        .vector(2, Bytes.EMPTY));
    }
}
