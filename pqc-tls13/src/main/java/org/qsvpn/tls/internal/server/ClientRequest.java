package org.qsvpn.tls.internal.server;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.message.CertificateWishes;
import org.qsvpn.tls.internal.message.ClientHello;
import org.qsvpn.tls.internal.message.CodePoints;
import org.qsvpn.tls.internal.message.ExtensionType;
import org.qsvpn.tls.internal.message.Extensions;
import org.qsvpn.tls.internal.message.KeyShare;
import org.qsvpn.tls.internal.message.Message;
import org.qsvpn.tls.internal.message.Names;
import org.qsvpn.tls.internal.message.OfferedKey;
import org.qsvpn.tls.protocol.CipherSuite;
import org.qsvpn.tls.protocol.PeerOffer;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/** A ClientHello with the extensions that a server acts on, parsed and consistent with each other. */
record ClientRequest(
        Message message,
        ClientHello hello,
        Optional<String> serverName,
        List<String> protocols,
        List<Integer> groups,
        Map<Integer, Bytes> shares,
        CertificateWishes wishes,
        boolean allowsPskWithKeyExchange,
        List<OfferedKey> keys) {

    static ClientRequest parse(Message message) throws TlsException {
        ClientHello hello = ClientHello.parse(message);
        Extensions extensions = hello.extensions();
        boolean hasKeys = extensions.has(ExtensionType.PRE_SHARED_KEY);
        // RFC 9846, 9.2.
        if (hasKeys) {
            extensions.require(ExtensionType.PSK_KEY_EXCHANGE_MODES, message.type());
        } else {
            extensions.require(ExtensionType.SIGNATURE_ALGORITHMS, message.type());
        }
        if (!hasKeys || extensions.has(ExtensionType.SUPPORTED_GROUPS) || extensions.has(ExtensionType.KEY_SHARE)) {
            extensions.require(ExtensionType.SUPPORTED_GROUPS, message.type());
            extensions.require(ExtensionType.KEY_SHARE, message.type());
        }
        List<Integer> groups = extensions
                .find(ExtensionType.SUPPORTED_GROUPS, content -> content.numbers(2, 2))
                .orElse(List.of());
        Map<Integer, Bytes> shares =
                extensions.find(ExtensionType.KEY_SHARE, KeyShare::readAll).orElse(Map.of());
        if (!new HashSet<>(groups).containsAll(shares.keySet())) {
            throw new TlsException(
                    Reason.ILLEGAL_PARAMETER, "the client sent a key share of a group that it does not offer");
        }
        return new ClientRequest(
                message,
                hello,
                extensions.find(ExtensionType.SERVER_NAME, Names::readServerName),
                extensions
                        .find(ExtensionType.APPLICATION_LAYER_PROTOCOL_NEGOTIATION, Names::readProtocols)
                        .orElse(List.of()),
                groups,
                shares,
                CertificateWishes.of(extensions),
                extensions
                        .find(ExtensionType.PSK_KEY_EXCHANGE_MODES, content -> content.numbers(1, 1))
                        .orElse(List.of())
                        .contains(OfferedKey.PSK_DHE_KE),
                extensions
                        .find(ExtensionType.PRE_SHARED_KEY, OfferedKey::readAll)
                        .orElse(List.of()));
    }

    boolean sendsEarlyData() {
        return hello.extensions().has(ExtensionType.EARLY_DATA);
    }

    PeerOffer toOffer(Optional<CipherSuite> suite) {
        return new PeerOffer(
                serverName, protocols, CodePoints.groupNames(groups), wishes.schemes(), wishes.authorities(), suite);
    }
}
