package org.qsvpn.tls.internal.message;

import java.util.List;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/** A ClientHello that offers TLS 1.3 (RFC 9846, 4.2.2). */
public record ClientHello(Bytes random, Bytes sessionId, List<Integer> suites, Extensions extensions) {
    public static final int RANDOM_SIZE = 32;
    public static final int MAX_SESSION_ID_SIZE = 32;

    private static final Bytes NO_COMPRESSION = Bytes.of(new byte[1]);

    public static ClientHello parse(Message message) throws TlsException {
        Reader body = message.reader();
        int legacyVersion = body.number(2);
        Bytes random = body.bytes(RANDOM_SIZE);
        Bytes sessionId = readSessionId(body);
        List<Integer> suites = body.numbers(2, 2);
        Bytes compression = body.vector(1, 1);
        // Before TLS 1.3 the block could be left out.
        Extensions extensions = body.hasMore() ? Extensions.parse(body) : new Extensions();
        body.end();

        List<Integer> versions = extensions
                .find(ExtensionType.SUPPORTED_VERSIONS, content -> content.numbers(1, 2))
                .orElse(List.of());
        if (legacyVersion != CodePoints.LEGACY_VERSION || !versions.contains(CodePoints.TLS_1_3)) {
            throw new TlsException(Reason.UNSUPPORTED_VERSION, "the client does not offer TLS 1.3, which is required");
        }
        if (!compression.equals(NO_COMPRESSION)) {
            throw new TlsException(Reason.ILLEGAL_PARAMETER, "the client offers compression, which TLS 1.3 forbids");
        }
        if (extensions.has(ExtensionType.PRE_SHARED_KEY) && !extensions.endsWith(ExtensionType.PRE_SHARED_KEY)) {
            throw new TlsException(Reason.ILLEGAL_PARAMETER, "the client's pre_shared_key is not its last extension");
        }
        return new ClientHello(random, sessionId, suites, extensions);
    }

    static Bytes readSessionId(Reader body) throws TlsException {
        Bytes sessionId = body.vector(1, 0);
        if (sessionId.length() > MAX_SESSION_ID_SIZE) {
            throw body.malformed("has a session id of " + sessionId.length() + " bytes");
        }
        return sessionId;
    }

    /** Tells whether the client is in middlebox compatibility mode, where each side sends one ChangeCipherSpec. */
    public boolean wantsChangeCipherSpec() {
        return !sessionId.isEmpty();
    }

    public Message encode() {
        return Message.of(HandshakeType.CLIENT_HELLO, body -> {
            body.number(2, CodePoints.LEGACY_VERSION).bytes(random).vector(1, sessionId);
            body.numbers(2, 2, suites).vector(1, NO_COMPRESSION);
            extensions.writeTo(body);
        });
    }
}
