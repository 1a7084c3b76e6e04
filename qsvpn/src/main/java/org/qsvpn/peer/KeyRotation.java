package org.qsvpn.peer;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.qsvpn.config.Timers;
import org.qsvpn.control.Session;
import org.qsvpn.data.DataKey;
import org.qsvpn.data.KeyBudget;
import org.qsvpn.data.KeyBudget.Usage;
import org.qsvpn.wire.StaticKey;

/**
 * Changes a tunnel's keys without losing a packet. A new key opens packets at once, but seals them
 * only when the peer is known to have it; the old key goes on opening those still on their way.
 */
public final class KeyRotation {
    /** How long the old key is kept once both ends send under the new one. */
    private static final long STRAGGLERS = 30 * Time.SECOND;

    /** How long a due rekey waits for outstanding messages, which it would lose. */
    private static final long PATIENCE = 5 * Time.SECOND;

    /** Twice what a peer demands between handshakes. */
    private static final long MIN_LIFE = 200 * Time.MILLISECOND;

    private final Basics basics;
    private final Session session;
    private final Lane lane;
    private final Terms terms;
    private final Timers timers;
    private DataKey newest;
    private KeyBudget budget;
    private @Nullable DataKey older;
    private long installedAt;
    private long dueAt;
    private long olderEndsAt = Time.NEVER;

    /** Installs the first key. */
    KeyRotation(Basics basics, Session session, Lane lane, Terms terms, long now) {
        this.basics = basics;
        this.session = session;
        this.lane = lane;
        this.terms = terms;
        timers = terms.timers();
        if (terms.dynamicWrapping()) {
            session.useDynamicWrapping();
        }
        budget = newBudget();
        newest = takeKey(now);
        lane.sendKey = newest;
    }

    /** Installs the key of a rekey whose key messages have been exchanged. */
    public void install(long now) {
        retireOlder();
        older = newest;
        lane.sendKey = older;
        olderEndsAt = now + timers.transitionWindow().toNanos();
        budget = newBudget();
        newest = takeKey(now);
        session.confirm();
    }

    private KeyBudget newBudget() {
        return new KeyBudget(
                terms.cipher(),
                timers.renegotiateBytes(),
                timers.renegotiatePackets(),
                Usage.of(lane.in),
                Usage.of(lane.out));
    }

    private DataKey takeKey(long now) {
        boolean server = basics.config.isServer();
        StaticKey block = session.takeDataKeys(terms.exportedKeys());
        DataKey key = new DataKey(
                session.keyId(),
                terms.cipher(),
                block,
                server,
                basics.config.data().replayWindow());
        block.wipe();
        lane.keys.set(key.id(), key);
        installedAt = now;
        dueAt = Time.after(now, timers.renegotiateAfter());
        if (server && dueAt != Time.NEVER) {
            // Up to a tenth early, so that clients that joined together do not rekey together.
            dueAt -= basics.surroundings.random().nextLong((dueAt - now) / 10 + 1);
        }
        return key;
    }

    /** Starts a rekey, changes the sending key or retires the old one when due, and returns the next deadline. */
    long advance(long now) {
        long left = budget.bytesLeft(Usage.of(lane.in), Usage.of(lane.out));
        // Both directions share the budget, so each is looked at again after half of what is left.
        long step = left > 0 ? left / 2 + 1 : budget.bytesToLimit(Usage.of(lane.out)) / 2 + 1;
        lane.in.alarmAfter(step);
        lane.out.alarmAfter(step);
        if (left <= 0 || session.isBroken()) {
            dueAt = Math.min(dueAt, now);
        }
        long deadline = Math.min(switchOver(now), startRekey(now));
        if (older != null && newest.equals(lane.sendKey)) {
            if (newest.isUsedByPeer()) {
                olderEndsAt = Math.min(olderEndsAt, now + STRAGGLERS);
            }
            if (now < olderEndsAt) {
                return Math.min(deadline, olderEndsAt);
            }
            retireOlder();
        }
        return deadline;
    }

    private long switchOver(long now) {
        if (newest.equals(lane.sendKey)) {
            return Time.NEVER;
        }
        // A stock peer changes over by then itself, and forgets the old key when its next rekey begins.
        Duration half = timers.renegotiateAfter().dividedBy(2);
        long latest = Math.min(installedAt + timers.handshakeWindow().toNanos(), Time.after(installedAt, half));
        boolean confirmed = session.isIdle() && (!terms.peerMayDefer() || now >= dueAt);
        if (newest.isUsedByPeer() || confirmed || !session.isKeyed() || now >= latest) {
            lane.sendKey = newest;
            return Time.NEVER;
        }
        return latest;
    }

    private long startRekey(long now) {
        if (!session.isKeyed() || dueAt == Time.NEVER) {
            return Time.NEVER;
        }
        long startAt = Math.max(session.isIdle() ? dueAt : dueAt + PATIENCE, installedAt + MIN_LIFE);
        if (now < startAt) {
            return startAt;
        }
        lane.sendKey = newest;
        session.rekey(now);
        return Time.NEVER;
    }

    private void retireOlder() {
        if (older != null) {
            lane.keys.set(older.id(), null);
            older = null;
        }
    }

    /** Returns when a rekey under way counts as failed. */
    public long stuckAt() {
        if (session.isKeyed()) {
            return Time.NEVER;
        }
        return session.startedAt()
                + (session.isBroken() ? 0 : timers.handshakeWindow().toNanos());
    }

    /** Returns when the tunnel must end for want of a new key: a peer cannot put that off by not answering. */
    long expiresAt() {
        if (budget.bytesToLimit(Usage.of(lane.out)) <= 0) {
            return installedAt;
        }
        long grace = Math.max(
                timers.transitionWindow().toNanos(), timers.handshakeWindow().toNanos());
        return session.isKeyed() ? Time.NEVER : session.startedAt() + grace;
    }
}
