package org.qsvpn.tls.internal.handshake;

import org.qsvpn.tls.internal.auth.ProvenPeer;
import org.qsvpn.tls.internal.auth.Showing;

/** The outcome of a handshake. It holds no secret. */
public record Session(Agreement agreement, boolean resumed, ProvenPeer peer, Showing local) {}
