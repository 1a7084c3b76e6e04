package org.qsvpn.tls.internal.server;

import org.qsvpn.tls.internal.handshake.State;

/** A state of a server's handshake. */
sealed interface ServerState extends State
        permits AwaitClientHello, AwaitRetriedHello, AwaitClientCertificate, AwaitClientVerify, AwaitClientFinished {}
