package org.qsvpn.tls;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.qsvpn.tls.Hellos.body;
import static org.qsvpn.tls.Hellos.patch;
import static org.qsvpn.tls.Hellos.put;
import static org.qsvpn.tls.internal.message.ExtensionType.APPLICATION_LAYER_PROTOCOL_NEGOTIATION;
import static org.qsvpn.tls.internal.message.ExtensionType.COOKIE;
import static org.qsvpn.tls.internal.message.ExtensionType.KEY_SHARE;
import static org.qsvpn.tls.internal.message.ExtensionType.PRE_SHARED_KEY;
import static org.qsvpn.tls.internal.message.ExtensionType.SUPPORTED_GROUPS;
import static org.qsvpn.tls.internal.message.ExtensionType.SUPPORTED_VERSIONS;
import static org.qsvpn.tls.internal.message.HandshakeType.CERTIFICATE;
import static org.qsvpn.tls.internal.message.HandshakeType.CERTIFICATE_REQUEST;
import static org.qsvpn.tls.internal.message.HandshakeType.CERTIFICATE_VERIFY;
import static org.qsvpn.tls.internal.message.HandshakeType.CLIENT_HELLO;
import static org.qsvpn.tls.internal.message.HandshakeType.COMPRESSED_CERTIFICATE;
import static org.qsvpn.tls.internal.message.HandshakeType.ENCRYPTED_EXTENSIONS;
import static org.qsvpn.tls.internal.message.HandshakeType.FINISHED;
import static org.qsvpn.tls.internal.message.HandshakeType.SERVER_HELLO;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.message.CertificateMessage;
import org.qsvpn.tls.internal.message.CertificateWishes;
import org.qsvpn.tls.internal.message.ClientHello;
import org.qsvpn.tls.internal.message.ExtensionType;
import org.qsvpn.tls.internal.message.Extensions;
import org.qsvpn.tls.internal.message.HandshakeType;
import org.qsvpn.tls.internal.message.KeyShare;
import org.qsvpn.tls.internal.message.Message;
import org.qsvpn.tls.internal.message.NewSessionTicket;
import org.qsvpn.tls.internal.message.ServerHello;
import org.qsvpn.tls.internal.message.Writer;
import org.qsvpn.tls.internal.schedule.Side;
import org.qsvpn.tls.protocol.NamedGroup;
import org.qsvpn.tls.protocol.SignatureScheme;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/** Well-framed messages with one wrong field: each gets its alert, and words that name the cause. */
class WrongFieldTest {
    /** In either hello's body: after version, random and a session id of 32 bytes. */
    private static final int SUITES_AT = 2 + 32 + 33;

    private Scenario scenario = Scenario.SERVER_ONLY;

    @Test
    void clientHello() {
        server(CLIENT_HELLO, patch(0, "0302"), 70, "does not offer TLS 1.3");
        server(CLIENT_HELLO, Hellos.client(put(SUPPORTED_VERSIONS, "02 0303")), 70, "does not offer TLS 1.3");
        server(
                CLIENT_HELLO,
                item -> List.of(item.withBody(item.body().slice(0, SUITES_AT + 10))),
                70,
                "does not offer TLS 1.3");
        server(CLIENT_HELLO, patch(34, "21"), 50, "session id of 33 bytes");
        server(CLIENT_HELLO, patch(SUITES_AT + 9, "01"), 47, "offers compression");
        server(
                CLIENT_HELLO,
                Hellos.client(put(SUPPORTED_GROUPS, "0003 0200 00")),
                50,
                "supported_groups extension is truncated");
        server(CLIENT_HELLO, Hellos.client(put(SUPPORTED_GROUPS, "0002 11ec")), 47, "group that it does not offer");
        server(
                CLIENT_HELLO,
                Hellos.client(put(KEY_SHARE, "000a 0200000100 0200000100")),
                47,
                "two key shares for MLKEM512");
        server(CLIENT_HELLO, Hellos.client(put(KEY_SHARE, "0005 0200000100")), 47, "share has 1 bytes, not 800");
        server(
                CLIENT_HELLO,
                Hellos.client(put(ExtensionType.SERVER_NAME, "0006 00 0003 610062")),
                47,
                "\"a\\u0000b\", which is not a host name");
        server(
                CLIENT_HELLO,
                Hellos.client(put(APPLICATION_LAYER_PROTOCOL_NEGOTIATION, "0002 0000")),
                50,
                "needs at least 1");
        for (ExtensionType needed : List.of(SUPPORTED_GROUPS, KEY_SHARE, ExtensionType.SIGNATURE_ALGORITHMS)) {
            server(CLIENT_HELLO, Hellos.client(extensions -> extensions.remove(needed)), 109, "lacks the " + needed);
        }
    }

    @Test
    void secondClientHello() {
        scenario = Scenario.RETRIED;
        server(CLIENT_HELLO, second(patch(2, "00000000")), 47, "differs in more than it may");
        server(
                CLIENT_HELLO,
                second(Hellos.client(put(ExtensionType.SERVER_NAME, "0004 00 0001 61"))),
                47,
                "differs in more");
        server(CLIENT_HELLO, second(Hellos.client(put(ExtensionType.EARLY_DATA, ""))), 47, "differs in more");
        server(CLIENT_HELLO, second(Hellos.client(put(KEY_SHARE, "0000"))), 47, "exactly one key share");
    }

    @Test
    void ticketOffer() {
        scenario = Scenario.RESUMED;
        server(CLIENT_HELLO, item -> List.of(item.withLastBitFlipped()), 51, "without knowing its key");
        server(CLIENT_HELLO, patch(2, "00000000"), 51, "without knowing its key");
        server(CLIENT_HELLO, Hellos.client(put(COOKIE, "0001 00")), 47, "not its last extension");
        server(
                CLIENT_HELLO,
                Hellos.client(extensions -> extensions.remove(ExtensionType.PSK_KEY_EXCHANGE_MODES)),
                109,
                "psk_key_exchange_modes");
        server(
                CLIENT_HELLO,
                Hellos.client(put(PRE_SHARED_KEY, "000e" + "0001 61 00000000".repeat(2) + "0021 20" + "00".repeat(32))),
                47,
                "do not pair up");
        server(
                CLIENT_HELLO,
                Hellos.client(extensions -> List.of(KEY_SHARE, SUPPORTED_GROUPS).forEach(extensions::remove)),
                40,
                "offers none");
        client(SERVER_HELLO, Hellos.server(put(PRE_SHARED_KEY, "0001")), 47, "ticket that was not offered");
        client(SERVER_HELLO, patch(SUITES_AT, "1301"), 47, "does not fit it");
        client(SERVER_HELLO, Hellos.server(extensions -> extensions.remove(KEY_SHARE)), 109, "lacks the key_share");
    }

    @Test
    void serverHello() {
        Relay.Editor older = Hellos.server(extensions -> extensions.remove(SUPPORTED_VERSIONS));
        client(SERVER_HELLO, older, 70, "does not speak TLS 1.3");
        client(
                SERVER_HELLO,
                item -> patch(26, "444f574e47524401").edit(older.edit(item).get(0)),
                47,
                "altered on its way");
        client(SERVER_HELLO, Hellos.server(put(SUPPORTED_VERSIONS, "0303")), 47, "version 0x0303");
        client(SERVER_HELLO, patch(35, "00000000"), 47, "did not echo");
        client(SERVER_HELLO, patch(SUITES_AT, "1304"), 47, "suite 0x1304");
        client(SERVER_HELLO, patch(SUITES_AT + 2, "01"), 47, "chose compression");
        client(SERVER_HELLO, Hellos.server(put(KEY_SHARE, "001d 0001 00")), 47, "share of X25519, not MLKEM512");
        client(SERVER_HELLO, Hellos.server(put(KEY_SHARE, "0200 0001 00")), 47, "has 1 bytes, not 768");
        client(SERVER_HELLO, Hellos.server(put(PRE_SHARED_KEY, "0000")), 110, "extension 41");
        client(
                SERVER_HELLO,
                Hellos.server(put(APPLICATION_LAYER_PROTOCOL_NEGOTIATION, "0003 026832")),
                47,
                "does not belong in ServerHello");
    }

    @Test
    void helloRetryRequest() {
        scenario = Scenario.RETRIED;
        client(
                SERVER_HELLO,
                Hellos.server(put(KEY_SHARE, "0200")),
                47,
                "share of MLKEM512, which was not offered or has been sent");
        client(SERVER_HELLO, Hellos.server(put(KEY_SHARE, "001d")), 47, "share of X25519, which was not offered");
        client(SERVER_HELLO, Hellos.server(extensions -> extensions.remove(KEY_SHARE)), 47, "asks for no change");
        client(SERVER_HELLO, Hellos.server(put(COOKIE, "fde8" + "00".repeat(65_000))), 47, "cookie that does not fit");
        client(SERVER_HELLO, second(patch(SUITES_AT, "1301")), 47, "changed its cipher suite");
        client(SERVER_HELLO, second(patch(2, ServerHello.RETRY_RANDOM.toString())), 10, "second HelloRetryRequest");
    }

    @Test
    void serverParameters() {
        scenario = Scenario.MUTUAL;
        client(ENCRYPTED_EXTENSIONS, body("0004 1234 0000"), 110, "extension 4660");
        client(ENCRYPTED_EXTENSIONS, body("0004 002a 0000"), 110, "extension 42");
        client(ENCRYPTED_EXTENSIONS, body("0008 00000000 00000000"), 47, "extension 0 twice");
        client(ENCRYPTED_EXTENSIONS, body("0004 0033 0000"), 47, "key_share extension does not belong");
        client(ENCRYPTED_EXTENSIONS, body("0005 0000 0001 00"), 50, "server_name extension has 1 bytes too many");
        client(ENCRYPTED_EXTENSIONS, body("0009 0010 0005 0003 026833"), 47, "but chose h3");
        client(ENCRYPTED_EXTENSIONS, body("000c 0010 0008 0006 026832 026832"), 47, "but chose h2, h2");
        client(CERTIFICATE_REQUEST, body("00 0000"), 109, "lacks the signature_algorithms");
        client(CERTIFICATE_REQUEST, body("0161 0008 000d 0004 00020904"), 47, "has a context");
    }

    @Test
    void authenticationMessages() {
        scenario = Scenario.MUTUAL;
        client(CERTIFICATE, body("00 000000"), 50, "Certificate is empty");
        server(CERTIFICATE, body("00 000000"), 116, "showed no certificate");
        for (Side side : Side.values()) {
            check(side, CERTIFICATE, body("0161 000000"), 47, "has a context");
            check(side, CERTIFICATE, body("00 000006 000001 30 0000"), 42, "certificate 1 is malformed");
            check(side, CERTIFICATE, body("00 00000a 000001 30 0004 00050000"), 110, "extension 5");
            check(
                    side,
                    CERTIFICATE,
                    item -> List.of(item.withContent(
                            CertificateMessage.encode(Collections.nCopies(33, TestPki.of("Ed25519").ca))
                                    .encoded())),
                    42,
                    "more than 32 certificates");
            check(side, CERTIFICATE_VERIFY, patch(0, "0905"), 47, "mldsa65, which its ML-DSA-44 key may not use");
            check(side, CERTIFICATE_VERIFY, patch(0, "fed7"), 47, "0xFED7, which was not offered");
            check(side, CERTIFICATE_VERIFY, body("0904 0000"), 51, "not by its certificate's key");
            check(side, FINISHED, item -> List.of(item.withLastBitFlipped()), 51, "Finished does not match");
            check(side, HandshakeType.KEY_UPDATE, body("02"), 47, "unknown request 2");
        }
    }

    @Test
    void pkcs1SignsNoHandshake() {
        Pair pair =
                new Pair(TestPki.of("RSA").clientSettings(), TestPki.of("RSA").serverSettings()).relayed();
        pair.toClient.edit(CERTIFICATE_VERIFY, patch(0, "0401"));
        Pair.assertSays("rsa_pkcs1_sha256", pair.assertClientRefuses(Reason.ILLEGAL_PARAMETER, 47));
    }

    @Test
    void compressedCertificate() {
        scenario = Scenario.COMPRESSED;
        client(COMPRESSED_CERTIFICATE, patch(0, "0002"), 47, "algorithm 2");
        client(COMPRESSED_CERTIFICATE, patch(2, "ffffff"), 42, "the limit is 524288");
        client(COMPRESSED_CERTIFICATE, patch(2, "000010"), 42, "do not expand to the 16 bytes");
        client(COMPRESSED_CERTIFICATE, patch(2, "004000"), 42, "do not expand to the 16384 bytes");
        client(COMPRESSED_CERTIFICATE, patch(2, "070000"), 42, "would expand to 458752 bytes, out of proportion");
        client(COMPRESSED_CERTIFICATE, item -> List.of(item.withLastBitFlipped()), 42, "not zlib data");
    }

    @ParameterizedTest
    @CsvSource({
        "X25519, 0, 00, 32, true",
        "X25519MLKEM768, -32, 00, 32, true",
        "SECP256R1, 0, 02, 1, true",
        "SECP384R1, 1, 01, 8, true",
        "SECP256R1MLKEM768, 1, ff, 32, true",
        "MLKEM768, 0, ff, 2, false",
        "SECP384R1MLKEM1024, 97, ff, 2, false"
    })
    void invalidShare(NamedGroup group, int offset, String fill, int count, boolean serversToo) {
        UnaryOperator<Bytes> spoil = share -> {
            byte[] bytes = share.toArray();
            Hellos.hex(fill.repeat(count)).copyTo(bytes, offset < 0 ? bytes.length + offset : offset);
            return Bytes.of(bytes);
        };
        Supplier<Pair> pairs = () -> new Pair(
                        TestPki.usual().clientSettings().withGroups(List.of(group)),
                        TestPki.usual().serverSettings().withGroups(List.of(group)))
                .relayed();
        Pair pair = pairs.get();
        pair.toServer.edit(CLIENT_HELLO, item -> {
            Bytes share = Hellos.parseClient(item)
                    .extensions()
                    .find(KEY_SHARE, KeyShare::readAll)
                    .orElseThrow()
                    .get(group.code());
            KeyShare spoilt = new KeyShare(group.code(), spoil.apply(share));
            return Hellos.client(extensions -> extensions.put(KEY_SHARE, content -> content.nested(2, spoilt::writeTo)))
                    .edit(item);
        });
        Pair.assertSays(group + " share is invalid", pair.assertServerRefuses(Reason.BAD_KEY_SHARE, 47));
        if (serversToo) {
            pair = pairs.get();
            pair.toClient.edit(SERVER_HELLO, item -> {
                Bytes share = Hellos.parseServer(item)
                        .extensions()
                        .find(KEY_SHARE, KeyShare::read)
                        .orElseThrow()
                        .share();
                return Hellos.server(extensions ->
                                extensions.put(KEY_SHARE, new KeyShare(group.code(), spoil.apply(share))::writeTo))
                        .edit(item);
            });
            pair.assertClientRefuses(Reason.BAD_KEY_SHARE, 47);
        }
    }

    @Test
    void greaseIsIgnoredEverywhere() throws TlsException {
        Pair pair = Scenario.SERVER_ONLY.pair();
        pair.toServer.edit(CLIENT_HELLO, item -> {
            ClientHello hello = Hellos.parseClient(item);
            Bytes share = hello.extensions()
                    .find(KEY_SHARE, KeyShare::readAll)
                    .orElseThrow()
                    .get(0x0200);
            Writer block = new Writer();
            hello.extensions().writeTo(block);
            Bytes honest = block.toBytes().slice(2, block.toBytes().length());
            Extensions greased = Extensions.parse(new Writer()
                    .nested(2, all -> all.bytes(Hellos.hex("1a1a 0001 00")).bytes(honest))
                    .toBytes()
                    .reader("block"));
            put(SUPPORTED_VERSIONS, "04 2a2a 0304")
                    .andThen(put(SUPPORTED_GROUPS, "0006 3a3a 6399 0200"))
                    .andThen(put(KEY_SHARE, "0329 3a3a000100 0200 0320" + share))
                    .andThen(put(ExtensionType.SIGNATURE_ALGORITHMS, "0004 4a4a 0904"))
                    .andThen(put(ExtensionType.PSK_KEY_EXCHANGE_MODES, "02 0b 01"))
                    .andThen(put(ExtensionType.COMPRESS_CERTIFICATE, "02 5a5a"))
                    .andThen(put(APPLICATION_LAYER_PROTOCOL_NEGOTIATION, "0006 026a6a 026832"))
                    .accept(greased);
            return List.of(item.withContent(
                    new ClientHello(hello.random(), hello.sessionId(), List.of(0x7a7a, 0x1302), greased)
                            .encode()
                            .encoded()));
        });
        // The client's transcript has the hello as it was, so only the server's side of this can succeed.
        pair.toClient.edit(item -> List.of());
        pair.run();
        assertEquals(
                FINISHED.code(),
                pair.toClient.seen.get(pair.toClient.seen.size() - 1).type());
        assertEquals(
                List.of("0x6399", "MLKEM512"),
                pair.server.engine.peerOffer().orElseThrow().groups());

        assertEquals(
                List.of(SignatureScheme.MLDSA44),
                CertificateWishes.parseRequest(Message.of(
                                CERTIFICATE_REQUEST,
                                content -> content.bytes(Hellos.hex("00 000e 1a1a0000 000d 0006 0004 4a4a 0904"))))
                        .schemes());
        assertEquals(
                NewSessionTicket.MAX_LIFETIME,
                NewSessionTicket.parse(Message.of(
                                HandshakeType.NEW_SESSION_TICKET,
                                content -> content.bytes(Hellos.hex("ffffffff 00000000 00 000161 0004 1a1a0000"))))
                        .lifetime());
    }

    /** Applies an editor to the second message of a type only. */
    private static Relay.Editor second(Relay.Editor editor) {
        AtomicInteger count = new AtomicInteger();
        return item -> count.incrementAndGet() == 2 ? editor.edit(item) : List.of(item);
    }

    private void server(HandshakeType type, Relay.Editor editor, int alert, String words) {
        check(Side.SERVER, type, editor, alert, words);
    }

    private void client(HandshakeType type, Relay.Editor editor, int alert, String words) {
        check(Side.CLIENT, type, editor, alert, words);
    }

    private void check(Side receiver, HandshakeType type, Relay.Editor editor, int alert, String words) {
        Pair pair = scenario.pair();
        (receiver == Side.CLIENT ? pair.toClient : pair.toServer).edit(type, editor);
        Scenario.play(pair);
        End end = receiver == Side.CLIENT ? pair.client : pair.server;
        TlsException failure = end.engine.failure().orElseThrow(() -> new AssertionError("not refused: " + words));
        Pair.assertSays(words, end.assertFailed(failure.reason()));
        List<Item> sent = (receiver == Side.CLIENT ? pair.toServer : pair.toClient).seen;
        Item last = sent.get(sent.size() - 1);
        assertEquals(Item.of(last.epoch(), Item.ALERT, 2, alert), last, words);
    }
}
