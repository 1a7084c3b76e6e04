package org.qsvpn.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.Secret;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.message.ExtensionType;
import org.qsvpn.tls.internal.message.Extensions;
import org.qsvpn.tls.internal.message.HandshakeType;
import org.qsvpn.tls.internal.message.OfferedKey;
import org.qsvpn.tls.protocol.CipherSuite;
import org.qsvpn.tls.protocol.ClientAuth;
import org.qsvpn.tls.protocol.ExternalPsk;
import org.qsvpn.tls.protocol.NamedGroup;
import org.qsvpn.tls.protocol.Next;
import org.qsvpn.tls.protocol.PskSource;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;
import org.qsvpn.tls.psk.SharedKeys;

class ExternalPskTest {
    private static final ExtensionType EXTENSION = ExtensionType.TLS_CERT_WITH_EXTERN_PSK;

    private final TlsSettings plainClient = TestPki.usual().clientSettings();
    private final TlsSettings plainServer = TestPki.usual().serverSettings();
    private final TlsSettings client = plainClient.withExternalPsk(keys("site", 'a'));
    private final TlsSettings server = plainServer.withExternalPsk(keys("site", 'a'));
    private final TlsSettings lenientServer = plainServer.withOptionalExternalPsk(keys("site", 'a'));

    static SharedKeys keys(String name, char digit) {
        try {
            return SharedKeys.parse((name + " " + String.valueOf(digit).repeat(64)).getBytes(US_ASCII));
        } catch (EncodingException e) {
            throw new AssertionError(e);
        }
    }

    /** A source that gives the same answer to either role. */
    record Given(CompletionStage<ExternalPsk> answer) implements PskSource {
        @Override
        public CompletionStage<ExternalPsk> issue() {
            return answer;
        }

        @Override
        public CompletionStage<ExternalPsk> find(byte[] identity) {
            return answer;
        }
    }

    private static ExternalPsk fixedKey() {
        return new ExternalPsk("fixed", new byte[] {1}, Secret.take(new byte[32]));
    }

    @ParameterizedTest
    @EnumSource(CipherSuite.class)
    void connectsWithCertificatesBothWaysWithAndWithoutARetry(CipherSuite suite) throws TlsException {
        for (NamedGroup group : List.of(NamedGroup.X25519MLKEM768, NamedGroup.MLKEM1024)) {
            Pair pair = new Pair(
                            client,
                            server.withCipherSuites(List.of(suite))
                                    .withGroups(List.of(group))
                                    .withClientAuth(ClientAuth.REQUIRED))
                    .connect();
            for (End end : List.of(pair.client, pair.server)) {
                assertEquals(Optional.of("site"), end.session().externalPsk());
                assertEquals(group == NamedGroup.MLKEM1024, end.session().wasRetried());
                assertFalse(end.session().isResumed());
            }
            assertEquals(TestPki.usual().server.chain(), pair.client.session().peerCertificates());
            assertEquals(TestPki.usual().client.chain(), pair.server.session().peerCertificates());
        }
    }

    @Test
    void theKeyDoesNotStandInForACertificate() {
        Credential stranger = Credential.of(TestPki.of("ML-DSA-44").server);
        new Pair(client, server.withCredentials(stranger)).assertClientRefuses(Reason.UNKNOWN_ISSUER, 48);

        Pair pair = new Pair(client, server).relayed();
        pair.toClient.edit(item -> item.is(HandshakeType.CERTIFICATE)
                        || item.is(HandshakeType.COMPRESSED_CERTIFICATE)
                        || item.is(HandshakeType.CERTIFICATE_VERIFY)
                ? List.of()
                : List.of(item));
        pair.run().client.assertFailed(Reason.UNEXPECTED_MESSAGE);
    }

    @Test
    void aWrongOrUnknownKeyIsRefusedEvenWhereKeysAreOptional() {
        for (TlsSettings settings : List.of(server, lenientServer)) {
            Pair wrong = new Pair(plainClient.withExternalPsk(keys("site", 'b')), settings);
            Pair.assertSays("(site) differs", wrong.assertServerRefuses(Reason.WRONG_PSK, 47));
            Pair.assertSays("pre-shared key may differ", wrong.client.assertFailed(Reason.PEER_ALERT));
            Pair.assertSays(
                    "\"other\", which this side lacks",
                    new Pair(plainClient.withExternalPsk(keys("other", 'a')), settings)
                            .assertServerRefuses(Reason.UNKNOWN_PSK, 115));
        }
    }

    @Test
    void aPeerWithoutAKeyIsRefused() {
        new Pair(plainClient, server).assertServerRefuses(Reason.PSK_REQUIRED, 109);
        new Pair(client, plainServer).run().client.assertFailed(Reason.PSK_REQUIRED);
        new Pair(plainClient.withOptionalExternalPsk(keys("site", 'a')), plainServer)
                .run()
                .client
                .assertFailed(Reason.PSK_REQUIRED);
    }

    @Test
    void aLenientServerTellsItsClientsApart() throws TlsException {
        assertEquals(
                Optional.empty(),
                new Pair(plainClient, lenientServer).connect().server.session().externalPsk());
        assertEquals(
                Optional.of("site"),
                new Pair(client, lenientServer).connect().server.session().externalPsk());
    }

    @Test
    void strippingTheOfferOnItsWayGivesNoSession() {
        Pair pair = new Pair(client, lenientServer).relayed();
        pair.toServer.edit(HandshakeType.CLIENT_HELLO, Hellos.client(extensions -> extensions.remove(EXTENSION)));
        pair.run().client.assertFailed(Reason.PSK_REQUIRED);
        assertTrue(pair.server.engine.session().isEmpty());
    }

    @Test
    void noTicketIsIssuedOfferedOrTakenInPlaceOfTheKey() throws TlsException {
        List<Ticket> tickets = new ArrayList<>();
        TlsSettings issuing = plainServer.withTicketsIssued(Duration.ofHours(1));
        TlsSettings strict = issuing.withExternalPsk(keys("site", 'a'));
        Pair keyed = new Pair(client.withTicketListener(tickets::add), strict)
                .relayed()
                .connect();
        assertTrue(keyed.toClient.seen.stream().noneMatch(item -> item.is(HandshakeType.NEW_SESSION_TICKET)));
        keyed.toClient.deliver(Item.message(2, 4, Hellos.hex("00000e10 00000000 00 0001ff 0000")));
        assertEquals(Next.OPEN, keyed.client.engine.next());
        assertEquals(List.of(), tickets);

        new Pair(plainClient.withTicketListener(tickets::add), issuing).connect();
        TlsSession full = new Pair(client, strict, TestPki.HOST, tickets.get(0))
                .connect()
                .server
                .session();
        assertFalse(full.isResumed());
        assertEquals(Optional.of("site"), full.externalPsk());
        new Pair(plainClient, strict, TestPki.HOST, tickets.get(0)).assertServerRefuses(Reason.PSK_REQUIRED, 109);
    }

    @Test
    void aClientHelloThatBreaksTheRulesIsRefused() {
        refusesClient(Hellos.put(EXTENSION, "00"), Reason.MALFORMED);
        refusesClient(extensions -> extensions.remove(ExtensionType.PRE_SHARED_KEY), Reason.MISSING_EXTENSION);
        refusesClient(Hellos.put(ExtensionType.PSK_KEY_EXCHANGE_MODES, "0100"), Reason.ILLEGAL_PARAMETER);
        refusesClient(Hellos.put(ExtensionType.SUPPORTED_VERSIONS, "04 0304 0303"), Reason.WRONG_PSK);
        refusesClient(
                extensions -> {
                    extensions.remove(ExtensionType.PRE_SHARED_KEY);
                    extensions.put(ExtensionType.EARLY_DATA, content -> {});
                    offering("0001 01 0000 0304 0002").accept(extensions);
                },
                Reason.ILLEGAL_PARAMETER);
        // Not imported; with a context; for DTLS; for the other hash; and imported, but from no key file.
        for (String identity :
                List.of("01", "0001 01 0001 07 0304 0002", "0001 01 0000 fefc 0002", "0001 01 0000 0304 0001")) {
            Pair.assertSays("RFC 9258", refusesClient(offering(identity), Reason.UNKNOWN_PSK));
        }
        Pair.assertSays("key file", refusesClient(offering("0001 01 0000 0304 0002"), Reason.UNKNOWN_PSK));
    }

    private static Consumer<Extensions> offering(String identity) {
        OfferedKey key = new OfferedKey(Hellos.hex(identity), 0, Bytes.of(new byte[48]));
        return extensions -> extensions.put(ExtensionType.PRE_SHARED_KEY, key::writeTo);
    }

    private TlsException refusesClient(Consumer<Extensions> change, Reason reason) {
        Pair pair = new Pair(client, server).relayed();
        pair.toServer.edit(HandshakeType.CLIENT_HELLO, Hellos.client(change));
        return pair.run().server.assertFailed(reason);
    }

    @Test
    void aServerHelloThatBreaksTheRulesIsRefused() {
        refusesServer(client, server, extensions -> extensions.remove(EXTENSION), Reason.PSK_REQUIRED);
        refusesServer(client, server, Hellos.put(EXTENSION, "00"), Reason.MALFORMED);
        refusesServer(client, server, all -> all.remove(ExtensionType.PRE_SHARED_KEY), Reason.MISSING_EXTENSION);
        refusesServer(client, server, all -> all.remove(ExtensionType.KEY_SHARE), Reason.MISSING_EXTENSION);
        refusesServer(client, server, Hellos.put(ExtensionType.PRE_SHARED_KEY, "0001"), Reason.ILLEGAL_PARAMETER);
        refusesServer(client, server, Hellos.put(ExtensionType.PRE_SHARED_KEY, "0002"), Reason.ILLEGAL_PARAMETER);
        refusesServer(plainClient, plainServer, Hellos.put(EXTENSION, ""), Reason.UNSOLICITED_EXTENSION);
        TlsSettings retrying = server.withGroups(List.of(NamedGroup.MLKEM1024));
        refusesServer(client, retrying, Hellos.put(EXTENSION, ""), Reason.ILLEGAL_PARAMETER);
    }

    private static void refusesServer(
            TlsSettings client, TlsSettings server, Consumer<Extensions> change, Reason reason) {
        Pair pair = new Pair(client, server).relayed();
        pair.toClient.edit(HandshakeType.SERVER_HELLO, Hellos.server(change));
        pair.run().client.assertFailed(reason);
    }

    @Test
    void bothSidesWaitForTheirSourceAndWipeItsKey() throws TlsException {
        CompletableFuture<ExternalPsk> issued = new CompletableFuture<>();
        CompletableFuture<ExternalPsk> found = new CompletableFuture<>();
        Pair pair = new Pair(client.withExternalPsk(new Given(issued)), server.withExternalPsk(new Given(found)));
        assertEquals(Next.WAIT, pair.run().client.engine.next());
        issued.complete(fixedKey());
        assertEquals(Next.WAIT, pair.run().server.engine.next());
        assertThrows(IllegalStateException.class, issued.join().key()::exposeCopy);
        found.complete(fixedKey());
        assertEquals(Optional.of("fixed"), pair.connect().server.session().externalPsk());
        assertThrows(IllegalStateException.class, found.join().key()::exposeCopy);
    }

    @Test
    void aKeyThatComesAfterTheEndIsWiped() {
        CompletableFuture<ExternalPsk> found = new CompletableFuture<>();
        new Pair(client, server.withExternalPsk(new Given(found)))
                .run()
                .server
                .engine
                .close();
        found.complete(fixedKey());
        assertThrows(IllegalStateException.class, found.join().key()::exposeCopy);
    }

    @Test
    void aSourceThatFailsGivesNoSession() {
        Given down = new Given(CompletableFuture.failedFuture(new TlsException(Reason.PSK_UNAVAILABLE, "down")));
        Pair pair = new Pair(client, server.withOptionalExternalPsk(down));
        pair.assertServerRefuses(Reason.PSK_UNAVAILABLE, 80);
        Pair.assertSays("source of pre-shared keys", pair.client.assertFailed(Reason.PEER_ALERT));
        new Pair(client.withExternalPsk(down), lenientServer).assertClientRefuses(Reason.PSK_UNAVAILABLE, 80);
    }

    @Test
    void aShortKeyOrAnUnusableIdentityIsTheCallersMistake() {
        assertThrows(IllegalArgumentException.class, () -> new ExternalPsk("", new byte[1], Secret.take(new byte[31])));
        assertThrows(IllegalArgumentException.class, () -> new ExternalPsk("", new byte[0], Secret.take(new byte[32])));
        assertThrows(
                IllegalArgumentException.class, () -> new ExternalPsk("", new byte[1025], Secret.take(new byte[32])));
    }
}
