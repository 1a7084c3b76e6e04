package org.qsvpn.tls.protocol;

import java.util.concurrent.CompletionStage;

/**
 * Supplies the external pre-shared keys that a certificate handshake mixes in (RFC 9973). The package {@code
 * org.qsvpn.tls.psk} has sources for a key file, a PKCS#11 token and a QKD key manager.
 *
 * <p>Both methods run in {@code TlsEngine.work()}, for many connections at once, and must not block. The engine waits
 * until the stage completes, and closes the key. To end the handshake, throw a {@link TlsException} or fail the stage
 * with one, as a rule for {@link TlsException.Reason#UNKNOWN_PSK} or {@link TlsException.Reason#PSK_UNAVAILABLE}.
 */
public interface PskSource extends AutoCloseable {
    /** Returns the key for a client's next handshake. */
    CompletionStage<ExternalPsk> issue() throws TlsException;

    /** Returns, to a server, the key that a client names. Anyone can send an identity: nothing has vouched for it yet. */
    CompletionStage<ExternalPsk> find(byte[] identity) throws TlsException;

    /** Wipes what the source holds. Established sessions go on. No engine calls this. */
    @Override
    default void close() {}
}
