package org.qsvpn.tls.internal.server;

import java.util.Optional;
import org.qsvpn.tls.internal.handshake.Channel;
import org.qsvpn.tls.internal.handshake.Config;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.message.ExtensionType;
import org.qsvpn.tls.internal.message.Extensions;
import org.qsvpn.tls.internal.message.HandshakeType;
import org.qsvpn.tls.internal.message.OfferedKey;
import org.qsvpn.tls.internal.schedule.EarlySecrets;
import org.qsvpn.tls.internal.schedule.PskImporter;
import org.qsvpn.tls.internal.schedule.Transcript;
import org.qsvpn.tls.internal.words.Texts;
import org.qsvpn.tls.protocol.CipherSuite;
import org.qsvpn.tls.protocol.ExternalPsk;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/**
 * An external pre-shared key that a client asks to use beside certificates (RFC 9973).
 *
 * @param index its place among those offered
 * @param identity the external one, which a source knows
 */
record PskRequest(int index, Bytes identity) {
    /** Returns the first key that is imported for the suite, or nothing if this handshake may and must go without. */
    static Optional<PskRequest> of(ClientRequest request, CipherSuite suite, Config config) throws TlsException {
        if (config.pskSource() == null) {
            return Optional.empty();
        }
        Extensions extensions = request.hello().extensions();
        if (extensions
                .find(ExtensionType.TLS_CERT_WITH_EXTERN_PSK, content -> content.bytes(0))
                .isEmpty()) {
            if (config.pskOptional()) {
                return Optional.empty();
            }
            throw new TlsException(
                    Reason.PSK_REQUIRED, "the client offers no pre-shared key, and this side requires one");
        }
        extensions.require(ExtensionType.PRE_SHARED_KEY, HandshakeType.CLIENT_HELLO);
        if (request.sendsEarlyData() || !request.allowsPskWithKeyExchange()) {
            throw new TlsException(
                    Reason.ILLEGAL_PARAMETER,
                    "the client's external pre-shared key comes with early data, or without psk_dhe_ke");
        }
        // One look-up for each hello, since it may cost a token's time or a key manager's key.
        for (int index = 0; index < request.keys().size(); index++) {
            Optional<Bytes> identity =
                    PskImporter.externalIdentity(request.keys().get(index).identity(), suite);
            if (identity.isPresent()) {
                return Optional.of(new PskRequest(index, identity.get()));
            }
        }
        throw new TlsException(
                Reason.UNKNOWN_PSK,
                "none of the client's pre-shared keys is imported for " + suite + " as RFC 9258 says");
    }

    /** Checks that the client knows the key, and wipes it. {@code before} ends before the ClientHello. */
    SelectedKey prove(ExternalPsk psk, ClientRequest request, CipherSuite suite, Transcript before, Channel channel)
            throws TlsException {
        try (psk) {
            OfferedKey offered = request.keys().get(index);
            EarlySecrets secrets = PskImporter.start(psk.key(), offered.identity(), suite);
            channel.wipeAtEnd(secrets::close);
            if (!secrets.isBinder(
                    offered.binder(), before.hashWith(OfferedKey.boundPart(request.message(), request.keys())))) {
                throw new TlsException(
                        Reason.WRONG_PSK,
                        "the client's pre-shared key (" + Texts.printable(psk.name()) + ") differs from this side's");
            }
            return new SelectedKey(index, secrets);
        }
    }
}
