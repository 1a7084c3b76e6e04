package org.qsvpn.tls.protocol;

import java.util.Optional;

/** Lets a server choose the application protocol (ALPN), or refuse a client by its hello. */
@FunctionalInterface
public interface ProtocolChooser {
    /**
     * Returns one of the offered protocols, or nothing to go on without one. It runs once in every handshake, resumed
     * or not, in {@code TlsEngine.work()}, before credentials are looked for.
     *
     * @throws TlsException to refuse the client with the alert of that reason
     */
    Optional<String> choose(PeerOffer offer) throws TlsException;
}
