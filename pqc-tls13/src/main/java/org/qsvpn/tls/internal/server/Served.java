package org.qsvpn.tls.internal.server;

import java.util.Optional;
import org.qsvpn.tls.internal.auth.Showing;
import org.qsvpn.tls.internal.handshake.Agreement;
import org.qsvpn.tls.internal.schedule.MainSecrets;
import org.qsvpn.tls.internal.schedule.Transcript;
import org.qsvpn.tls.internal.ticket.TicketState;

/**
 * What a server has from its own Finished until the client's.
 *
 * @param ticket the one that it accepted, if any
 */
record Served(
        Agreement agreement,
        Transcript transcript,
        MainSecrets secrets,
        Showing local,
        Optional<TicketState> ticket,
        boolean clientTakesTickets) {}
