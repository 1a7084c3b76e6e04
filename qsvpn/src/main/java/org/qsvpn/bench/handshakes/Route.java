package org.qsvpn.bench.handshakes;

import java.io.IOException;
import org.qsvpn.tls.TlsEngine;

/** A way to one server. */
interface Route {
    Exchange shakeHands(TlsEngine client) throws IOException;
}
