package org.qsvpn.config;

import java.nio.file.Path;
import java.time.Duration;

/**
 * Where a server remembers which name had which address.
 *
 * @param interval how often to write it; zero makes it read-only
 */
public record PoolFile(Path file, Duration interval) {}
