package org.qsvpn.tls;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.message.CertificateWishes;
import org.qsvpn.tls.internal.message.ExtensionType;
import org.qsvpn.tls.internal.message.Extensions;
import org.qsvpn.tls.internal.message.HandshakeType;
import org.qsvpn.tls.internal.message.Message;
import org.qsvpn.tls.internal.message.Writer;
import org.qsvpn.tls.protocol.SignatureScheme;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;
import org.qsvpn.x509.Name;

/** A hello of many tiny items must not cost a server many times its size in memory. */
class ListLimitTest {
    private static final int LIMIT = 1024;

    @ParameterizedTest
    @CsvSource({"SUPPORTED_GROUPS, 11ec", "SIGNATURE_ALGORITHMS, 0905", "APPLICATION_LAYER_PROTOCOL_NEGOTIATION, 0161"})
    void aListMayReachTheLimitButNotPassIt(ExtensionType type, String item) {
        Pair atLimit = sending(list(type, Hellos.hex(item), LIMIT));
        assertEquals(
                HandshakeType.SERVER_HELLO.code(),
                atLimit.run().toClient.seen.get(0).type());
        Pair.assertSays(
                type + " has a list of more than 1024 items",
                sending(list(type, Hellos.hex(item), LIMIT + 1)).assertServerRefuses(Reason.MESSAGE_TOO_LARGE, 50));
    }

    @Test
    void extensionsAreCounted() {
        Writer block = new Writer().number(2, 4 * (LIMIT + 1));
        for (int code = 0; code <= LIMIT; code++) {
            block.number(2, code).number(2, 0);
        }
        TlsException refusal = assertThrows(
                TlsException.class, () -> Extensions.parse(block.toBytes().reader("ClientHello")));
        assertEquals(Reason.MESSAGE_TOO_LARGE, refusal.reason());
    }

    @Test
    void authoritiesBeyondTheLimitAreIgnored() throws TlsException {
        Name name = Name.ofCommonName("a");
        Message request = CertificateWishes.request(
                List.of(SignatureScheme.MLDSA65), Collections.nCopies(2 * LIMIT, name), false);
        assertEquals(
                Collections.nCopies(LIMIT, name),
                CertificateWishes.parseRequest(request).authorities());
    }

    @Test
    void aServerKeepsOnlyFourKibibytesOfAHellosAuthorities() {
        Name name = Name.of(String.join(",", Collections.nCopies(100, "O=a")));
        Bytes item = new Writer().vector(2, Bytes.of(name.encoded())).toBytes();
        Pair pair =
                sending(list(ExtensionType.CERTIFICATE_AUTHORITIES, item, 10)).run();
        List<Name> read = pair.server.engine.peerOffer().orElseThrow().authorities();
        assertEquals(Collections.nCopies(4096 / name.encoded().length, name), read);
    }

    private static Consumer<Extensions> list(ExtensionType type, Bytes item, int count) {
        return extensions -> extensions.put(
                type,
                content -> content.nested(
                        2, list -> Collections.nCopies(count, item).forEach(list::bytes)));
    }

    private static Pair sending(Consumer<Extensions> change) {
        Pair pair = Pair.usual().relayed();
        pair.toServer.edit(HandshakeType.CLIENT_HELLO, Hellos.client(change));
        return pair;
    }
}
