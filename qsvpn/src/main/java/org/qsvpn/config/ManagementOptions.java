package org.qsvpn.config;

import java.net.SocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.qsvpn.net.Endpoint;

/** The ways in which the running process can be watched and steered. */
public record ManagementOptions(Optional<StatusFile> status, Optional<Control> control, Optional<Endpoint> metrics) {
    /** A report, in format 1, 2 or 3, that is rewritten at each interval. */
    public record StatusFile(Path file, Duration interval, int version) {}

    /**
     * The management interface.
     *
     * @param address a Unix socket's path or a TCP address
     * @param user the only user, besides the owner, who may connect to a Unix socket
     * @param group the same for a group
     * @param hold whether to wait for "hold release" before connecting
     * @param queryPasswords whether passwords are asked for here instead of on the terminal
     * @param signalOnDisconnect whether a controller's leaving restarts the tunnel
     */
    public record Control(
            SocketAddress address,
            Optional<Material> password,
            Optional<String> user,
            Optional<String> group,
            boolean hold,
            boolean queryPasswords,
            boolean signalOnDisconnect) {}
}
