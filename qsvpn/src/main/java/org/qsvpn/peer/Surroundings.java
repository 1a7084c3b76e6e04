package org.qsvpn.peer;

import java.security.SecureRandom;
import java.time.InstantSource;
import org.qsvpn.log.Log;

/** An engine's log, wall clock and randomness. */
public record Surroundings(Log log, InstantSource clock, SecureRandom random) {}
