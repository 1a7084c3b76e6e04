package org.qsvpn.config;

import java.time.Duration;
import java.util.Optional;

/**
 * One server that a client may try.
 *
 * @param timeout how long to wait for the server's first answer
 * @param retry the first pause between attempts
 * @param maxRetry the pause at which the back-off stops growing
 */
public record Connection(
        String host,
        int port,
        LinkOptions link,
        Optional<HttpProxy> proxy,
        Duration timeout,
        Duration retry,
        Duration maxRetry) {}
