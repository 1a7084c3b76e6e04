package org.qsvpn.tls.internal.handshake;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.qsvpn.pqc.Secret;
import org.qsvpn.tls.internal.message.HandshakeType;
import org.qsvpn.tls.internal.message.Message;
import org.qsvpn.tls.internal.message.NewSessionTicket;
import org.qsvpn.tls.internal.schedule.SessionSecrets;
import org.qsvpn.tls.internal.schedule.Side;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/**
 * The state after the handshake, which takes KeyUpdate, and on a client NewSessionTicket (RFC 9846, 4.7).
 *
 * @param host what a client checked the server's certificate for
 */
public record Connected(Side side, Session session, SessionSecrets secrets, Optional<String> host) implements State {
    private static final List<HandshakeType> BY_CLIENT =
            List.of(HandshakeType.NEW_SESSION_TICKET, HandshakeType.KEY_UPDATE);
    private static final List<HandshakeType> BY_SERVER = List.of(HandshakeType.KEY_UPDATE);

    @Override
    public List<HandshakeType> expected(Config config) {
        return side == Side.CLIENT ? BY_CLIENT : BY_SERVER;
    }

    @Override
    public Step on(Message message, Channel channel) throws TlsException {
        if (message.type() == HandshakeType.KEY_UPDATE) {
            channel.onKeyUpdate(requestsAnswer(message));
        } else {
            channel.reader().countIdle();
            keep(message, channel.config());
        }
        return this;
    }

    private static boolean requestsAnswer(Message keyUpdate) throws TlsException {
        // Its size limit leaves no room for a second byte.
        int request = keyUpdate.reader().number(1);
        if (request > 1) {
            throw new TlsException(Reason.ILLEGAL_PARAMETER, "the peer's KeyUpdate has the unknown request " + request);
        }
        return request == 1;
    }

    /** A client that does not resume ignores the message, whatever it holds. */
    private void keep(Message message, Config config) throws TlsException {
        Consumer<ClientTicket> listener = config.ticketListener();
        if (listener == null || session.agreement().externalPsk().isPresent()) {
            return;
        }
        NewSessionTicket ticket = NewSessionTicket.parse(message);
        if (!ticket.lifetime().isZero()) {
            Secret key = secrets.ticketKey(ticket.nonce());
            listener.accept(new ClientTicket(ticket, key, config.clock().instant(), host, session));
        }
    }
}
