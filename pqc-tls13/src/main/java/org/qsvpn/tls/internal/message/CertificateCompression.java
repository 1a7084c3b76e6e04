package org.qsvpn.tls.internal.message;

import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/** The CompressedCertificate message of RFC 8879, with zlib. */
public final class CertificateCompression {
    static final int ZLIB = 1;

    // What a peer makes this side parse and hold stays in proportion to what it sent.
    private static final int FREE_SIZE = 16 * 1024;
    private static final int MAX_RATIO = 16;

    private CertificateCompression() {}

    /** Returns the compressed form of a Certificate message, or the message itself if that would be no smaller, or too small for {@link #expand}. */
    public static Message compress(Message certificate) {
        byte[] plain = certificate.body().toArray();
        // Algorithm and lengths take eight bytes.
        byte[] packed = new byte[Math.max(0, plain.length - 8)];
        Deflater deflater = new Deflater(Deflater.BEST_COMPRESSION);
        try {
            deflater.setInput(plain);
            deflater.finish();
            Bytes data = Bytes.of(packed).slice(0, deflater.deflate(packed));
            return deflater.finished() && isInProportion(plain.length, data)
                    ? Message.of(
                            HandshakeType.COMPRESSED_CERTIFICATE,
                            body -> body.number(2, ZLIB).number(3, plain.length).vector(3, data))
                    : certificate;
        } finally {
            deflater.end();
        }
    }

    /** Returns the body of the Certificate message within. */
    static Bytes expand(Message message, int maxSize) throws TlsException {
        Reader body = message.reader();
        int algorithm = body.number(2);
        int size = body.number(3);
        Bytes data = body.vector(3, 1);
        body.end();
        if (algorithm != ZLIB) {
            throw new TlsException(
                    Reason.ILLEGAL_PARAMETER,
                    "the peer compressed its certificates with algorithm " + algorithm + ", which was not offered");
        }
        if (size > maxSize) {
            throw new TlsException(
                    Reason.BAD_CERTIFICATE,
                    "the peer's certificates would expand to " + size + " bytes; the limit is " + maxSize);
        }
        if (!isInProportion(size, data)) {
            throw new TlsException(
                    Reason.BAD_CERTIFICATE,
                    "the peer's certificates would expand to " + size + " bytes, out of proportion to the "
                            + data.length() + " that it sent");
        }
        // The spare byte shows up data that expands to more than was announced.
        byte[] plain = new byte[size + 1];
        Inflater inflater = new Inflater();
        try {
            inflater.setInput(data.toArray());
            if (inflater.inflate(plain) != size || !inflater.finished() || inflater.getRemaining() != 0) {
                throw new TlsException(
                        Reason.BAD_CERTIFICATE,
                        "the peer's certificates do not expand to the " + size + " bytes that it announced");
            }
            return Bytes.of(plain).slice(0, size);
        } catch (DataFormatException e) {
            throw new TlsException(Reason.BAD_CERTIFICATE, "the peer's compressed certificates are not zlib data", e);
        } finally {
            inflater.end();
        }
    }

    private static boolean isInProportion(int size, Bytes compressed) {
        return size <= FREE_SIZE + MAX_RATIO * compressed.length();
    }
}
