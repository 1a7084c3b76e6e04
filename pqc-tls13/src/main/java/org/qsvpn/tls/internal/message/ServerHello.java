package org.qsvpn.tls.internal.message;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.HexFormat;
import java.util.Optional;
import org.qsvpn.tls.internal.words.Texts;
import org.qsvpn.tls.protocol.CipherSuite;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/** A ServerHello or HelloRetryRequest that selects TLS 1.3 (RFC 9846, 4.2.3 and 4.2.4). */
public record ServerHello(Bytes random, Bytes sessionId, int suite, Extensions extensions) {
    /** SHA-256 of "HelloRetryRequest". */
    public static final Bytes RETRY_RANDOM =
            Bytes.of(HexFormat.of().parseHex("cf21ad74e59a6111be1d8c021e65b891c2a211167abb8c5e079e09e2c8a8339c"));

    private static final Bytes DOWNGRADE_MARK = Bytes.of("DOWNGRD".getBytes(US_ASCII));

    public static ServerHello parse(Message message) throws TlsException {
        Reader body = message.reader();
        int legacyVersion = body.number(2);
        Bytes random = body.bytes(ClientHello.RANDOM_SIZE);
        Bytes sessionId = ClientHello.readSessionId(body);
        int suite = body.number(2);
        int compression = body.number(1);
        Extensions extensions = body.hasMore() ? Extensions.parse(body) : new Extensions();
        body.end();

        Optional<Integer> version = extensions.find(ExtensionType.SUPPORTED_VERSIONS, content -> content.number(2));
        if (version.isEmpty() && random.slice(24, 31).equals(DOWNGRADE_MARK)) {
            throw new TlsException(
                    Reason.ILLEGAL_PARAMETER,
                    "the server speaks TLS 1.3 but chose an older version: the ClientHello was altered on its way");
        }
        if (version.isEmpty() || legacyVersion != CodePoints.LEGACY_VERSION) {
            throw new TlsException(Reason.UNSUPPORTED_VERSION, "the server does not speak TLS 1.3, which is required");
        }
        if (version.get() != CodePoints.TLS_1_3) {
            throw new TlsException(
                    Reason.ILLEGAL_PARAMETER,
                    "the server chose version " + Texts.code(version.get()) + ", which was not offered");
        }
        if (compression != 0) {
            throw new TlsException(Reason.ILLEGAL_PARAMETER, "the server chose compression, which TLS 1.3 forbids");
        }
        return new ServerHello(random, sessionId, suite, extensions);
    }

    /** Returns the answer to {@code hello}, with supported_versions added to {@code extensions}. */
    public static Message answering(ClientHello hello, Bytes random, CipherSuite suite, Extensions extensions) {
        extensions.put(ExtensionType.SUPPORTED_VERSIONS, content -> content.number(2, CodePoints.TLS_1_3));
        return new ServerHello(random, hello.sessionId(), suite.code(), extensions).encode();
    }

    public boolean isRetryRequest() {
        return random.equals(RETRY_RANDOM);
    }

    public Message encode() {
        return Message.of(HandshakeType.SERVER_HELLO, body -> {
            body.number(2, CodePoints.LEGACY_VERSION).bytes(random).vector(1, sessionId);
            body.number(2, suite).number(1, 0);
            extensions.writeTo(body);
        });
    }
}
