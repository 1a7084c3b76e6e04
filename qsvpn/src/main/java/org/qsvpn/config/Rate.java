package org.qsvpn.config;

import java.time.Duration;

/** At most {@code count} events in each {@code period}. */
public record Rate(int count, Duration period) {}
