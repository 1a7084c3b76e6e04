package org.qsvpn.tls.internal.handshake;

/** Where a connection stands: it waits either for the peer's next message or for an answer from outside. */
public sealed interface Step permits State, Paused {}
