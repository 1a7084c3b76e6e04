package org.qsvpn.tls.psk;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.protocol.ExternalPsk;
import org.qsvpn.tls.protocol.PskSource;
import org.qsvpn.tls.protocol.TlsException;

/** A client's QKD keys. A key is reused only after a server has taken it, so a server that has lost it costs one try. */
final class QkdInitiator implements PskSource {
    /** How long a key that was fetched ahead waits. The server's manager may not keep its copy for long. */
    private static final Duration SHELF_LIFE = Duration.ofMinutes(5);

    private final SecureRandom random = new SecureRandom();
    private final KeyManager manager;
    private final SharedKeys authentication;
    private final String server;
    private final Duration retention;
    private final Set<QkdKey> retained = new HashSet<>();
    private final Deque<QkdKey> reusable = new ArrayDeque<>();
    private @Nullable CompletableFuture<QkdKey> ahead;

    QkdInitiator(KeyManager manager, SharedKeys authentication, String server, Duration retention) {
        this.manager = manager;
        this.authentication = authentication;
        this.server = server;
        this.retention = retention;
    }

    @Override
    public synchronized CompletionStage<ExternalPsk> issue() {
        QkdKey known = reusable.poll();
        if (known != null) {
            return offer(known);
        }
        CompletableFuture<QkdKey> fetched = ahead;
        CompletableFuture<QkdKey> key =
                fetched == null || fetched.isCompletedExceptionally() ? manager.newKey(server) : fetched;
        CompletableFuture<QkdKey> next = manager.newKey(server);
        ahead = next;
        QkdKey.after(SHELF_LIFE, () -> discardAhead(next));
        return key.thenCompose(this::offerFirst);
    }

    private synchronized CompletableFuture<ExternalPsk> offerFirst(QkdKey key) {
        retained.add(key);
        CompletableFuture<ExternalPsk> psk = offer(key);
        if (retention.isZero()) {
            return psk.whenComplete((made, failure) -> retire(key));
        }
        QkdKey.after(retention, () -> retire(key));
        return psk;
    }

    private CompletableFuture<ExternalPsk> offer(QkdKey key) {
        QkdIdentity fields =
                new QkdIdentity(authentication.firstName(), key.id, Bytes.random(QkdIdentity.NONCE_SIZE, random));
        return fields.authenticate(authentication)
                .thenApply(
                        identity -> new ExternalPsk(fields.name(), identity, key.derive(identity), () -> reuse(key)));
    }

    private synchronized void reuse(QkdKey key) {
        if (retained.contains(key)) {
            reusable.push(key);
        }
    }

    private synchronized void retire(QkdKey key) {
        retained.remove(key);
        reusable.remove(key);
        key.wipe();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A fetch that fails leaves nothing to wipe.
    private synchronized void discardAhead(@Nullable CompletableFuture<QkdKey> unused) {
        if (unused != null && unused == ahead) {
            ahead = null;
            unused.thenAccept(QkdKey::wipe);
        }
    }

    @Override
    public CompletionStage<ExternalPsk> find(byte[] identity) throws TlsException {
        throw new TlsException(TlsException.Reason.PSK_UNAVAILABLE, "a server was given a client's QKD source");
    }

    @Override
    public synchronized void close() {
        discardAhead(ahead);
        Set.copyOf(retained).forEach(this::retire);
        manager.close();
        authentication.close();
    }
}
