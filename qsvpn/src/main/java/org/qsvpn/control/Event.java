package org.qsvpn.control;

import java.util.Optional;
import org.qsvpn.tls.TlsSession;
import org.qsvpn.tls.protocol.PeerOffer;
import org.qsvpn.wire.KeyMessage;

/** What a session reports to its owner. */
public sealed interface Event {
    /** TLS is up, and a client owes its key message. */
    record Secured() implements Event {}

    /** The peer's key message has come, which a server answers with its own. The owner closes the password. */
    record Introduced(KeyMessage message, TlsSession tls) implements Event {}

    /** A control message, such as {@code PUSH_REQUEST}. */
    record Message(String text) implements Event {}

    /** Nothing more can be read under this key id. {@code offer} is a refused client's hello. */
    record Broken(Exception cause, Optional<PeerOffer> offer) implements Event {}
}
