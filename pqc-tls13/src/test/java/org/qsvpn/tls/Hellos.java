package org.qsvpn.tls;

import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.message.ClientHello;
import org.qsvpn.tls.internal.message.ExtensionType;
import org.qsvpn.tls.internal.message.Extensions;
import org.qsvpn.tls.internal.message.HandshakeType;
import org.qsvpn.tls.internal.message.Message;
import org.qsvpn.tls.internal.message.ServerHello;
import org.qsvpn.tls.protocol.TlsException;

/** Edits hellos and EncryptedExtensions on their way through a {@link Relay}. */
final class Hellos {
    private Hellos() {}

    static ClientHello parseClient(Item item) throws TlsException {
        return ClientHello.parse(new Message(HandshakeType.CLIENT_HELLO, item.content()));
    }

    static ServerHello parseServer(Item item) throws TlsException {
        return ServerHello.parse(new Message(HandshakeType.SERVER_HELLO, item.content()));
    }

    static Relay.Editor client(Consumer<Extensions> change) {
        return item -> {
            ClientHello hello = parseClient(item);
            change.accept(hello.extensions());
            return List.of(item.withContent(hello.encode().encoded()));
        };
    }

    static Relay.Editor server(Consumer<Extensions> change) {
        return item -> {
            ServerHello hello = parseServer(item);
            change.accept(hello.extensions());
            return List.of(item.withContent(hello.encode().encoded()));
        };
    }

    /** Replaces a message's body with hexadecimal bytes. */
    static Relay.Editor body(String hex) {
        return item -> List.of(item.withBody(hex(hex)));
    }

    /** Overwrites bytes of a message's body. A negative offset counts from the end. */
    static Relay.Editor patch(int offset, String hex) {
        return item -> {
            byte[] body = item.body().toArray();
            hex(hex).copyTo(body, offset < 0 ? body.length + offset : offset);
            return List.of(item.withBody(Bytes.of(body)));
        };
    }

    static Consumer<Extensions> put(ExtensionType type, String hex) {
        return extensions -> extensions.put(type, content -> content.bytes(hex(hex)));
    }

    static Bytes hex(String hex) {
        return Bytes.of(HexFormat.of().parseHex(hex.replace(" ", "")));
    }
}
