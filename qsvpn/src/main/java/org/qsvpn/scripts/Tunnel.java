package org.qsvpn.scripts;

import java.util.List;
import java.util.Optional;
import org.qsvpn.config.Network;
import org.qsvpn.net.Endpoint;

/**
 * The tunnel as scripts are told of it.
 *
 * @param device the name that the kernel gave it
 * @param foreignOptions the dhcp-option lines that the server pushed
 * @param server a client's server
 */
public record Tunnel(String device, int mtu, Network network, List<String> foreignOptions, Optional<Endpoint> server) {
    public Tunnel {
        foreignOptions = List.copyOf(foreignOptions);
    }
}
