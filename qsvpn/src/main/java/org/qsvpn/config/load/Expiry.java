package org.qsvpn.config.load;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Optional;

/** When and in what words the end of a certificate or CRL is announced. */
public final class Expiry {
    public static final Duration NOTICE = Duration.ofDays(60);

    private Expiry() {}

    /** "expires on DATE" or "expired on DATE", once that is near. */
    public static Optional<String> notice(Instant end, Instant now) {
        return now.plus(NOTICE).isBefore(end)
                ? Optional.empty()
                : Optional.of((now.isAfter(end) ? "expired on " : "expires on ") + date(end));
    }

    public static LocalDate date(Instant time) {
        return LocalDate.ofInstant(time, ZoneOffset.UTC);
    }
}
