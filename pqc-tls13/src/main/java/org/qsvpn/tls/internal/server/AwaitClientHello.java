package org.qsvpn.tls.internal.server;

import java.util.List;
import java.util.Optional;
import org.qsvpn.tls.internal.handshake.Agreement;
import org.qsvpn.tls.internal.handshake.Channel;
import org.qsvpn.tls.internal.handshake.Config;
import org.qsvpn.tls.internal.handshake.Step;
import org.qsvpn.tls.internal.message.ExtensionType;
import org.qsvpn.tls.internal.message.Extensions;
import org.qsvpn.tls.internal.message.HandshakeType;
import org.qsvpn.tls.internal.message.Message;
import org.qsvpn.tls.internal.message.ServerHello;
import org.qsvpn.tls.internal.schedule.Transcript;
import org.qsvpn.tls.internal.words.Texts;
import org.qsvpn.tls.protocol.CipherSuite;
import org.qsvpn.tls.protocol.NamedGroup;
import org.qsvpn.tls.protocol.PeerOffer;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/** The server's first state. */
public record AwaitClientHello() implements ServerState {
    @Override
    public List<HandshakeType> expected(Config config) {
        return List.of(HandshakeType.CLIENT_HELLO);
    }

    @Override
    public Step on(Message message, Channel channel) throws TlsException {
        Config config = channel.config();
        ClientRequest request = ClientRequest.parse(message);
        PeerOffer offer = request.toOffer(Negotiation.suite(request, config));
        channel.noteOffer(offer);
        CipherSuite suite = offer.cipherSuite()
                .orElseThrow(() -> new TlsException(
                        Reason.NO_COMMON_CIPHER_SUITE,
                        "the client offers none of the cipher suites " + Texts.join(config.suites())));
        NamedGroup group = Negotiation.group(request, config);
        Agreement agreement = new Agreement(
                suite,
                group,
                !request.shares().containsKey(group.code()),
                request.serverName(),
                Negotiation.protocol(offer, config),
                Optional.empty());
        channel.reader().allowChangeCipherSpec();
        channel.reader().skipEarlyData(request.sendsEarlyData());
        if (!agreement.retried()) {
            return new ServerFlight(request, agreement, new Transcript(suite)).start(offer, channel);
        }

        Extensions demands = new Extensions().put(ExtensionType.KEY_SHARE, content -> content.number(2, group.code()));
        Message retryRequest = ServerHello.answering(request.hello(), ServerHello.RETRY_RANDOM, suite, demands);
        channel.send(retryRequest);
        if (request.hello().wantsChangeCipherSpec()) {
            channel.sendChangeCipherSpec();
        }
        return new AwaitRetriedHello(request.hello(), agreement, Transcript.afterRetry(suite, message, retryRequest));
    }
}
