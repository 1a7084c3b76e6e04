package org.qsvpn.tls;

import java.util.List;
import java.util.concurrent.CompletionStage;
import org.qsvpn.tls.protocol.PeerOffer;
import org.qsvpn.tls.protocol.TlsException;

/** Finds credentials during a handshake. It runs in {@link TlsEngine#work()}, and not for a resumed session. */
@FunctionalInterface
public interface CredentialSource {
    /**
     * Returns the credentials for the engine to choose from. The engine waits until the stage completes. Given none, a
     * client shows no certificate and a server fails.
     *
     * @throws TlsException to refuse the peer with the alert of that reason
     */
    CompletionStage<List<Credential>> candidates(PeerOffer offer) throws TlsException;
}
