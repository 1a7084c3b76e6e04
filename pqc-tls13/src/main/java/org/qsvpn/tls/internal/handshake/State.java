package org.qsvpn.tls.internal.handshake;

import java.util.List;
import org.qsvpn.tls.internal.message.HandshakeType;
import org.qsvpn.tls.internal.message.Message;
import org.qsvpn.tls.protocol.TlsException;

/** A step that waits for a message. Each state is a type that holds only what exists by then. */
public non-sealed interface State extends Step {
    /** Returns the types that may come now. Any other is refused at its first byte, and never reaches {@link #on}. */
    List<HandshakeType> expected(Config config);

    /** Takes the message, and returns the step that replaces this one. */
    Step on(Message message, Channel channel) throws TlsException;
}
