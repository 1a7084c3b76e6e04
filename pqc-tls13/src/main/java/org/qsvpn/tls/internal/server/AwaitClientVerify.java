package org.qsvpn.tls.internal.server;

import java.util.List;
import org.qsvpn.tls.internal.auth.ProvenPeer;
import org.qsvpn.tls.internal.auth.TrustedChain;
import org.qsvpn.tls.internal.handshake.Channel;
import org.qsvpn.tls.internal.handshake.Config;
import org.qsvpn.tls.internal.handshake.Step;
import org.qsvpn.tls.internal.message.HandshakeType;
import org.qsvpn.tls.internal.message.Message;
import org.qsvpn.tls.internal.schedule.Side;
import org.qsvpn.tls.protocol.TlsException;

/** The server trusts the client's certificates, and waits for proof that the client holds their key. */
record AwaitClientVerify(Served served, TrustedChain chain) implements ServerState {
    @Override
    public List<HandshakeType> expected(Config config) {
        return List.of(HandshakeType.CERTIFICATE_VERIFY);
    }

    @Override
    public Step on(Message message, Channel channel) throws TlsException {
        ProvenPeer peer = chain.prove(
                message,
                Side.CLIENT,
                served.transcript().hash(),
                channel.config().schemes());
        served.transcript().add(message);
        return new AwaitClientFinished(served, peer);
    }
}
