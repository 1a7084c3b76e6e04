package org.qsvpn.tls.psk;

import java.security.MessageDigest;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.qsvpn.tls.protocol.ExternalPsk;
import org.qsvpn.tls.protocol.PskSource;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/** A server's QKD keys. It asks for each id once, so a recorded hello can neither reuse a key nor use up the rate. */
@SuppressWarnings("FutureReturnValueIgnored") // A fetch that fails leaves nothing to wipe.
final class QkdResponder implements PskSource {
    private static final int MAX_REMEMBERED = 65_536;
    private static final long NANOS_PER_FETCH = 100_000_000;
    private static final int BURST = 20;

    private final KeyManager manager;
    private final SharedKeys authentication;
    private final Duration retention;

    /** By client and id, the oldest first. */
    private final Map<String, CompletableFuture<QkdKey>> asked = new LinkedHashMap<>();

    /** By client: when its past fetches will have been paid for. */
    private final Map<String, Long> paidAt = new HashMap<>();

    QkdResponder(KeyManager manager, SharedKeys authentication, Duration retention) {
        this.manager = manager;
        this.authentication = authentication;
        this.retention = retention;
    }

    @Override
    public CompletionStage<ExternalPsk> find(byte[] identity) throws TlsException {
        QkdIdentity fields = QkdIdentity.parse(identity);
        authentication.known(fields.client());
        return fields.authenticate(authentication)
                .thenCompose(expected -> MessageDigest.isEqual(expected, identity)
                        ? psk(fields, expected)
                        : refusal(Reason.WRONG_PSK, fields, "has a wrong MAC: the two shared keys differ"));
    }

    private synchronized CompletableFuture<ExternalPsk> psk(QkdIdentity fields, byte[] identity) {
        String entry = fields.client() + " " + fields.keyId();
        CompletableFuture<QkdKey> key = asked.get(entry);
        if (key != null) {
            return retention.isZero() || key.isCompletedExceptionally()
                    ? refusal(Reason.UNKNOWN_PSK, fields, "has been named before")
                    : key.thenApply(again -> new ExternalPsk(fields.name(), identity, again.derive(identity)));
        }
        if (!spend(fields.client())) {
            return refusal(Reason.PSK_UNAVAILABLE, fields, "is not fetched, as that client asks for over 10 a second");
        }
        key = manager.keyNamed(fields.client(), fields.keyId());
        asked.put(entry, key);
        if (asked.size() > MAX_REMEMBERED) {
            asked.remove(asked.keySet().iterator().next()).thenAccept(QkdKey::wipe);
        }
        return key.thenApply(fresh -> {
            ExternalPsk psk = new ExternalPsk(fields.name(), identity, fresh.derive(identity));
            if (retention.isZero()) {
                fresh.wipe();
            } else {
                QkdKey.after(retention, fresh::wipe);
            }
            return psk;
        });
    }

    private boolean spend(String client) {
        long now = System.nanoTime();
        long owed = Math.max(0, paidAt.getOrDefault(client, now) - now);
        if (owed >= BURST * NANOS_PER_FETCH) {
            return false;
        }
        paidAt.put(client, now + owed + NANOS_PER_FETCH);
        return true;
    }

    private static CompletableFuture<ExternalPsk> refusal(Reason reason, QkdIdentity fields, String problem) {
        return CompletableFuture.failedFuture(
                new TlsException(reason, "the " + fields.name() + " of " + fields.client() + " " + problem));
    }

    @Override
    public CompletionStage<ExternalPsk> issue() throws TlsException {
        throw new TlsException(Reason.PSK_UNAVAILABLE, "a client was given a server's QKD source");
    }

    @Override
    public synchronized void close() {
        asked.values().forEach(key -> key.thenAccept(QkdKey::wipe));
        manager.close();
        authentication.close();
    }
}
