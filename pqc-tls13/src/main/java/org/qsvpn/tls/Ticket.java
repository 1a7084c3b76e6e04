package org.qsvpn.tls;

import java.time.Instant;
import org.qsvpn.pqc.Secret;
import org.qsvpn.tls.internal.handshake.ClientTicket;

/**
 * Lets a client resume a session once, with a fresh key exchange but no certificates. The server takes the client for
 * whoever it was in that session.
 */
public final class Ticket implements AutoCloseable {
    private final ClientTicket ticket;

    Ticket(ClientTicket ticket) {
        this.ticket = ticket;
    }

    /** Returns when the ticket stops working, which is no later than the server's certificates do. */
    public Instant expiry() {
        return ticket.expiry();
    }

    /** Returns the session in which the ticket came. */
    public TlsSession session() {
        return new TlsSession(ticket.session());
    }

    /** Wipes the ticket's secret, unless a handshake has taken it. */
    @Override
    public void close() {
        ticket.takeKey().ifPresent(Secret::close);
    }

    ClientTicket content() {
        return ticket;
    }
}
