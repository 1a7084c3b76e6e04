package org.qsvpn.tls.internal.server;

import java.util.List;
import java.util.Optional;
import org.qsvpn.tls.internal.handshake.Config;
import org.qsvpn.tls.internal.message.CodePoints;
import org.qsvpn.tls.internal.words.Texts;
import org.qsvpn.tls.protocol.CipherSuite;
import org.qsvpn.tls.protocol.NamedGroup;
import org.qsvpn.tls.protocol.PeerOffer;
import org.qsvpn.tls.protocol.ProtocolChooser;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/** The server's choices among what a client offers (RFC 9846, 4.2.1). */
final class Negotiation {
    private Negotiation() {}

    static Optional<CipherSuite> suite(ClientRequest request, Config config) {
        for (CipherSuite suite : config.suites()) {
            if (request.hello().suites().contains(suite.code())) {
                return Optional.of(suite);
            }
        }
        return Optional.empty();
    }

    /**
     * Returns a post-quantum group if there is a common one, even at the cost of a HelloRetryRequest. Among groups of
     * the same kind, one for which the client sent a share wins.
     */
    static NamedGroup group(ClientRequest request, Config config) throws TlsException {
        NamedGroup best = null;
        for (NamedGroup group : config.groups()) {
            if (best == null && request.groups().contains(group.code())) {
                best = group;
            }
            if (best != null
                    && best.isPostQuantum() == group.isPostQuantum()
                    && request.shares().containsKey(group.code())) {
                return group;
            }
        }
        if (best == null) {
            throw new TlsException(
                    Reason.NO_COMMON_GROUP,
                    "no key exchange in common: the client offers "
                            + Texts.join(CodePoints.groupNames(request.groups())) + "; this side allows "
                            + Texts.join(config.groups()));
        }
        return best;
    }

    static Optional<String> protocol(PeerOffer offer, Config config) throws TlsException {
        List<String> offered = offer.applicationProtocols();
        ProtocolChooser chooser = config.protocolChooser();
        if (chooser != null) {
            Optional<String> chosen = chooser.choose(offer);
            if (chosen.isPresent() && !offered.contains(chosen.get())) {
                throw new TlsException(
                        Reason.NO_COMMON_PROTOCOL,
                        "this side chose the application protocol " + Texts.printable(chosen.get())
                                + ", but the client offers " + Texts.join(offered));
            }
            return chosen;
        }
        if (offered.isEmpty() || config.protocols().isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(config.protocols().stream()
                .filter(offered::contains)
                .findFirst()
                .orElseThrow(() -> new TlsException(
                        Reason.NO_COMMON_PROTOCOL,
                        "no application protocol in common: the client offers " + Texts.join(offered)
                                + "; this side speaks " + Texts.join(config.protocols()))));
    }
}
