package org.qsvpn.config;

import java.time.Duration;
import java.util.Optional;

/**
 * Tokens that stand in for a password after the first login.
 *
 * @param lifetime zero for no end
 * @param renewal how often a client gets a fresh token
 * @param secret the key that lets tokens outlive the process; empty for a random one
 */
public record AuthTokens(Duration lifetime, Duration renewal, Optional<Material> secret) {}
