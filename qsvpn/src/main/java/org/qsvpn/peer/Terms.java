package org.qsvpn.peer;

import java.util.Optional;
import org.qsvpn.config.MssFix;
import org.qsvpn.config.Timers;
import org.qsvpn.wire.DataCipher;
import org.qsvpn.wire.Framing;

/**
 * What a tunnel runs under, once the push has settled it.
 *
 * @param exportedKeys whether keys come from the TLS exporter and not the legacy PRF
 * @param dynamicWrapping whether rekeys use dynamic tls-crypt
 * @param peerId for the header of data packets
 * @param peerMayDefer whether the peer may check a password for a while before it takes a new key
 */
public record Terms(
        DataCipher cipher,
        boolean exportedKeys,
        boolean dynamicWrapping,
        Framing framing,
        int peerId,
        Timers timers,
        Optional<MssFix> mssFix,
        int mtu,
        boolean peerMayDefer) {}
