package org.qsvpn.config;

import java.util.List;
import java.util.Optional;

/**
 * A proxy to ask for the server with CONNECT.
 *
 * @param login the user name and password for Basic authentication, one to a line
 * @param headers further request headers, each as "Name: value"
 */
public record HttpProxy(String host, int port, Optional<Material> login, List<String> headers) {
    public HttpProxy {
        headers = List.copyOf(headers);
    }
}
