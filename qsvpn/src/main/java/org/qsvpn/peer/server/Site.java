package org.qsvpn.peer.server;

import org.jspecify.annotations.Nullable;
import org.qsvpn.control.Tokens;
import org.qsvpn.log.Log;
import org.qsvpn.peer.Basics;
import org.qsvpn.peer.DataPath;
import org.qsvpn.tls.TlsSettings;

/**
 * What a server's sessions share.
 *
 * @param tls the basic settings, with the demand for client certificates
 * @param refusals a log with its own budget, since any stranger can be refused
 */
record Site(
        Basics basics,
        ServerHost host,
        Gatekeeper gate,
        TlsSettings tls,
        Roster roster,
        Agenda<ServerSession> agenda,
        Lobby lobby,
        DataPath signals,
        @Nullable Tokens tokens,
        Log refusals) {}
