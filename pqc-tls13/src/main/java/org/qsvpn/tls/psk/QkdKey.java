package org.qsvpn.tls.psk;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.qsvpn.pqc.Secret;
import org.qsvpn.tls.internal.schedule.SuiteHash;

/** A key that a manager has delivered. Any thread may wipe it at any time. */
final class QkdKey {
    final String id;
    private final Secret secret;
    private boolean wiped;

    QkdKey(String id, Secret secret) {
        this.id = id;
        this.secret = secret;
    }

    /** Returns the key of one handshake, whose identity holds a nonce. */
    synchronized Secret derive(byte[] identity) {
        if (wiped) {
            throw Errands.unchecked("the QKD key " + id + " has been used or has expired");
        }
        return Secret.take(SuiteHash.SHA_256.hmac(secret, identity));
    }

    synchronized void wipe() {
        wiped = true;
        secret.close();
    }

    /** Runs a short action on the JDK's timer thread. */
    static void after(Duration time, Runnable action) {
        CompletableFuture.delayedExecutor(time.toNanos(), TimeUnit.NANOSECONDS, Runnable::run)
                .execute(action);
    }
}
