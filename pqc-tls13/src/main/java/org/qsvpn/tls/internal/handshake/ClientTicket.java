package org.qsvpn.tls.internal.handshake;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.Secret;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.message.NewSessionTicket;
import org.qsvpn.tls.internal.message.OfferedKey;
import org.qsvpn.x509.Certificate;

/** A ticket as a client holds it. Its key can be taken once, since a ticket used twice links two connections. */
public final class ClientTicket {
    private final Bytes identity;
    private final int ageAdd;
    private final Instant received;
    private final Instant expiry;
    private final Optional<String> host;
    private final Session session;
    private final AtomicReference<@Nullable Secret> key;

    /** Takes over {@code key}. */
    public ClientTicket(
            NewSessionTicket message, Secret key, Instant received, Optional<String> host, Session session) {
        this.identity = message.ticket();
        this.ageAdd = message.ageAdd();
        this.received = received;
        this.expiry =
                withinValidity(received.plus(message.lifetime()), session.peer().path());
        this.host = host;
        this.session = session;
        this.key = new AtomicReference<>(key);
    }

    /** A later resumption would fail on the old certificates, although the server may have renewed them. */
    private static Instant withinValidity(Instant expiry, List<Certificate> path) {
        return path.stream()
                .map(Certificate::notAfter)
                .filter(expiry::isAfter)
                .min(Instant::compareTo)
                .orElse(expiry);
    }

    public Instant expiry() {
        return expiry;
    }

    /** Returns the host that the server's certificate was checked for. */
    public Optional<String> host() {
        return host;
    }

    public Session session() {
        return session;
    }

    /** Returns the key, for the caller to close, unless it has been taken. */
    public Optional<Secret> takeKey() {
        return Optional.ofNullable(key.getAndSet(null));
    }

    /** Returns the ticket as it stands in a ClientHello sent at {@code now}. */
    public OfferedKey offer(Instant now, Bytes binder) {
        return new OfferedKey(identity, (int) Duration.between(received, now).toMillis() + ageAdd, binder);
    }
}
