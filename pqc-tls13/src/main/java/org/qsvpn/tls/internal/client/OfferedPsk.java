package org.qsvpn.tls.internal.client;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.qsvpn.tls.internal.handshake.Channel;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.message.ClientHello;
import org.qsvpn.tls.internal.message.ExtensionType;
import org.qsvpn.tls.internal.message.Extensions;
import org.qsvpn.tls.internal.message.HandshakeType;
import org.qsvpn.tls.internal.message.OfferedKey;
import org.qsvpn.tls.internal.schedule.EarlySecrets;
import org.qsvpn.tls.internal.schedule.PskImporter;
import org.qsvpn.tls.internal.schedule.SuiteHash;
import org.qsvpn.tls.internal.schedule.Transcript;
import org.qsvpn.tls.protocol.CipherSuite;
import org.qsvpn.tls.protocol.ExternalPsk;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/** The external pre-shared key that a client offers beside certificates (RFC 9973), imported once for each hash. */
record OfferedPsk(String name, List<Imported> keys, Runnable whenAccepted) {
    /** The key for {@code suite}, and for every other suite with its hash. */
    record Imported(CipherSuite suite, Bytes identity, EarlySecrets secrets) {}

    /** Imports the key, and wipes it. */
    static OfferedPsk take(ExternalPsk psk, Channel channel) {
        try (psk) {
            List<Imported> keys = new ArrayList<>();
            for (CipherSuite suite : channel.config().suites()) {
                if (keys.stream().noneMatch(key -> SuiteHash.isShared(key.suite(), suite))) {
                    Bytes identity = PskImporter.importedIdentity(Bytes.of(psk.identity()), suite);
                    EarlySecrets secrets = PskImporter.start(psk.key(), identity, suite);
                    channel.wipeAtEnd(secrets::close);
                    keys.add(new Imported(suite, identity, secrets));
                }
            }
            return new OfferedPsk(psk.name(), keys, psk.whenAccepted());
        }
    }

    /** Returns what is left to offer once a HelloRetryRequest has fixed the suite. */
    OfferedPsk narrowedTo(CipherSuite suite) {
        return new OfferedPsk(
                name,
                keys.stream()
                        .filter(key -> SuiteHash.isShared(key.suite(), suite))
                        .toList(),
                whenAccepted);
    }

    /** Ends {@code hello} with the pre_shared_key extension. {@code before} ends with a HelloRetryRequest. */
    void bindTo(ClientHello hello, Optional<Transcript> before) throws TlsException {
        List<OfferedKey> unbound =
                offers(key -> Bytes.of(new byte[SuiteHash.of(key.suite()).size()]));
        if (!hello.extensions()
                .hasRoomFor(unbound.stream().mapToInt(OfferedKey::size).sum())) {
            throw new TlsException(Reason.ILLEGAL_PARAMETER, "the ClientHello has no room for the pre-shared key");
        }
        hello.extensions().put(ExtensionType.PRE_SHARED_KEY, content -> OfferedKey.writeAll(content, unbound));
        Bytes covered = OfferedKey.boundPart(hello.encode(), unbound);
        List<OfferedKey> bound = offers(key -> key.secrets()
                .binder(before.orElseGet(() -> new Transcript(key.suite())).hashWith(covered)));
        hello.extensions().put(ExtensionType.PRE_SHARED_KEY, content -> OfferedKey.writeAll(content, bound));
    }

    private List<OfferedKey> offers(Function<Imported, Bytes> binder) {
        return keys.stream()
                .map(key -> new OfferedKey(key.identity(), 0, binder.apply(key)))
                .toList();
    }

    /** Returns the key schedule of the key that ServerHello selects. There is no going on without one. */
    EarlySecrets selectedBy(Extensions answers, CipherSuite suite) throws TlsException {
        if (answers.find(ExtensionType.TLS_CERT_WITH_EXTERN_PSK, content -> content.bytes(0))
                .isEmpty()) {
            throw new TlsException(
                    Reason.PSK_REQUIRED, "the server does not use the pre-shared key, which this side requires");
        }
        int index =
                answers.require(ExtensionType.PRE_SHARED_KEY, HandshakeType.SERVER_HELLO, content -> content.number(2));
        if (index >= keys.size() || !SuiteHash.isShared(keys.get(index).suite(), suite)) {
            throw new TlsException(
                    Reason.ILLEGAL_PARAMETER,
                    "the server chose a pre-shared key that was not offered, or a cipher suite that does not fit it");
        }
        whenAccepted.run();
        return keys.get(index).secrets();
    }
}
