package org.qsvpn.config;

import java.nio.file.Path;
import java.util.Optional;

/**
 * The process's identity and surroundings.
 *
 * @param directory where relative paths start and scripts run
 * @param configFile the first file that the settings came from
 */
public record ProcessOptions(
        Optional<String> user,
        Optional<String> group,
        Optional<Path> pidFile,
        Path directory,

        Optional<Path> configFile) {}
