package org.qsvpn.tls.internal.message;

import java.util.List;
import org.qsvpn.tls.protocol.SignatureScheme;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;
import org.qsvpn.x509.Name;

/**
 * What a peer asks of our certificate, in its ClientHello or CertificateRequest.
 *
 * @param schemes for CertificateVerify
 * @param issuerSchemes for the signatures in certificates
 * @param zlib whether it takes a CompressedCertificate
 */
public record CertificateWishes(
        List<SignatureScheme> schemes, List<SignatureScheme> issuerSchemes, List<Name> authorities, boolean zlib) {

    /** Parsed, a name takes up to 40 times its size, and a server holds these for every stranger's hello. */
    private static final int MAX_HELLO_AUTHORITIES_SIZE = 4096;

    /** Reads the wishes in a ClientHello; without signature_algorithms, it accepts no scheme. */
    public static CertificateWishes of(Extensions extensions) throws TlsException {
        return read(extensions, MAX_HELLO_AUTHORITIES_SIZE);
    }

    private static CertificateWishes read(Extensions extensions, int maxAuthoritiesSize) throws TlsException {
        List<SignatureScheme> schemes = extensions
                .find(ExtensionType.SIGNATURE_ALGORITHMS, CodePoints::readSchemes)
                .orElse(List.of());
        return new CertificateWishes(
                schemes,
                extensions
                        .find(ExtensionType.SIGNATURE_ALGORITHMS_CERT, CodePoints::readSchemes)
                        .orElse(schemes),
                extensions
                        .find(
                                ExtensionType.CERTIFICATE_AUTHORITIES,
                                content -> Names.readAuthorities(content, maxAuthoritiesSize))
                        .orElse(List.of()),
                extensions
                        .find(ExtensionType.COMPRESS_CERTIFICATE, content -> content.numbers(1, 2))
                        .orElse(List.of())
                        .contains(CertificateCompression.ZLIB));
    }

    /** Reads a CertificateRequest within the handshake (RFC 9846, 4.4.2). */
    public static CertificateWishes parseRequest(Message message) throws TlsException {
        Reader body = message.reader();
        Bytes context = body.vector(1, 0);
        Extensions extensions = Extensions.parse(body);
        body.end();
        if (!context.isEmpty()) {
            throw new TlsException(Reason.ILLEGAL_PARAMETER, "the server's CertificateRequest has a context");
        }
        extensions.allowOnly(
                message.type(),
                ExtensionType.SERVER_NAME,
                ExtensionType.SIGNATURE_ALGORITHMS,
                ExtensionType.SIGNATURE_ALGORITHMS_CERT,
                ExtensionType.CERTIFICATE_AUTHORITIES,
                ExtensionType.COMPRESS_CERTIFICATE);
        extensions.require(ExtensionType.SIGNATURE_ALGORITHMS, message.type());
        return read(extensions, Integer.MAX_VALUE);
    }

    /** Adds our own wishes to a ClientHello's or CertificateRequest's block. */
    public static void put(Extensions extensions, List<SignatureScheme> schemes, boolean zlib) {
        extensions.put(ExtensionType.SIGNATURE_ALGORITHMS, content -> CodePoints.writeSchemes(content, schemes));
        if (zlib) {
            extensions.put(
                    ExtensionType.COMPRESS_CERTIFICATE,
                    content -> content.numbers(1, 2, List.of(CertificateCompression.ZLIB)));
        }
    }

    public static Message request(List<SignatureScheme> schemes, List<Name> authorities, boolean zlib) {
        Extensions extensions = new Extensions();
        put(extensions, schemes, zlib);
        Names.putAuthorities(extensions, authorities);
        return Message.of(HandshakeType.CERTIFICATE_REQUEST, body -> extensions.writeTo(body.vector(1, Bytes.EMPTY)));
    }
}
