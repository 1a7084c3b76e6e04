package org.qsvpn.tls.internal.server;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.qsvpn.tls.internal.handshake.Agreement;
import org.qsvpn.tls.internal.handshake.Channel;
import org.qsvpn.tls.internal.handshake.Config;
import org.qsvpn.tls.internal.handshake.Step;
import org.qsvpn.tls.internal.message.ClientHello;
import org.qsvpn.tls.internal.message.ExtensionType;
import org.qsvpn.tls.internal.message.HandshakeType;
import org.qsvpn.tls.internal.message.Message;
import org.qsvpn.tls.internal.schedule.Transcript;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/** The server has sent HelloRetryRequest, and waits for the same hello with the share that it asked for. */
record AwaitRetriedHello(ClientHello first, Agreement agreement, Transcript transcript) implements ServerState {
    /** What the server has acted on, or will. */
    private static final List<ExtensionType> UNCHANGING = List.of(
            ExtensionType.SERVER_NAME,
            ExtensionType.SUPPORTED_GROUPS,
            ExtensionType.SIGNATURE_ALGORITHMS,
            ExtensionType.APPLICATION_LAYER_PROTOCOL_NEGOTIATION,
            ExtensionType.TLS_CERT_WITH_EXTERN_PSK,
            ExtensionType.SUPPORTED_VERSIONS);

    @Override
    public List<HandshakeType> expected(Config config) {
        return List.of(HandshakeType.CLIENT_HELLO);
    }

    @Override
    public Step on(Message message, Channel channel) throws TlsException {
        ClientRequest request = ClientRequest.parse(message);
        ClientHello second = request.hello();
        if (!second.random().equals(first.random())
                || !second.sessionId().equals(first.sessionId())
                || !second.suites().equals(first.suites())
                || !UNCHANGING.stream().allMatch(type -> second.extensions().agreesWith(first.extensions(), type))
                || request.sendsEarlyData()) {
            throw new TlsException(Reason.ILLEGAL_PARAMETER, "the client's second hello differs in more than it may");
        }
        if (!request.shares().keySet().equals(Set.of(agreement.group().code()))) {
            throw new TlsException(
                    Reason.ILLEGAL_PARAMETER,
                    "the client's second hello must have exactly one key share, of " + agreement.group());
        }
        channel.reader().skipEarlyData(false);
        return new ServerFlight(request, agreement, transcript)
                .start(request.toOffer(Optional.of(agreement.suite())), channel);
    }
}
