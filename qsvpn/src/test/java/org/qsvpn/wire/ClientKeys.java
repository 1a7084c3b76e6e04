package org.qsvpn.wire;

import org.qsvpn.pqc.Secret;

public final class ClientKeys {
    private ClientKeys() {}

    public static boolean wasIssuedBy(TlsCryptV2ServerKey server, TlsCryptV2ClientKey client) {
        try (Secret block = server.unwrapTail(client.wrapped()).block()) {
            return block.matches(client.key().block());
        } catch (BadPacketException anotherServers) {
            return false;
        }
    }
}
