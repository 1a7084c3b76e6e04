package org.qsvpn.peer;

import org.jspecify.annotations.Nullable;
import org.qsvpn.config.Timers;
import org.qsvpn.control.Session;
import org.qsvpn.data.Signal;
import org.qsvpn.log.Log;

/** The timers of a tunnel that is up, in either role: keys, keepalive, packet size, and the reasons to end it. */
public final class Upkeep {
    /** Why a tunnel is over. */
    public enum Ending {
        EXITED("the peer said that it exits"),
        SILENT("nothing was heard from the peer for the ping timeout"),
        INACTIVE("there was no traffic for the time that inactive allows"),
        EXPIRED("the session timeout was reached"),
        NO_NEW_KEY("the key could not be renewed in time");

        public final String reason;

        Ending(String reason) {
            this.reason = reason;
        }
    }

    /** Traffic that crosses the threshold of {@code inactive} is noticed within this part of its time. */
    private static final int ACTIVITY_CHECKS = 8;

    /** A control packet unanswered this long may have left from a new address, which only data makes known. */
    private static final long MOVED = 500 * Time.MILLISECOND;

    public final KeyRotation keys;

    private final Session session;
    private final Lane lane;
    private final Terms terms;
    private final Timers timers;
    private final DataPath signals;
    private final Log log;
    private final long upAt;
    private PacketSizing sizing;
    private Link link;
    private long activeAt;
    private long bytesWhenActive;
    private long pingedAt;

    /** Puts the first key in place, so that traffic passes from now on. */
    public Upkeep(Basics basics, Session session, Lane lane, Terms terms, DataPath signals, Log log, long now) {
        this.session = session;
        this.lane = lane;
        this.terms = terms;
        this.signals = signals;
        this.log = log;
        timers = terms.timers();
        upAt = now;
        activeAt = now;
        pingedAt = now;
        link = lane.link();
        lane.peerId = terms.peerId();
        lane.framing = terms.framing();
        sizing = new PacketSizing(lane, terms, signals, log, now);
        keys = new KeyRotation(basics, session, lane, terms, now);
    }

    /** Returns why the tunnel must end now, or null. */
    @Nullable
    public Ending ending(long now) {
        long bytes = lane.in.plainBytes() + lane.out.plainBytes();
        if (bytes - bytesWhenActive > timers.inactiveBytes()) {
            bytesWhenActive = bytes;
            activeAt = now;
        }
        for (Ending ending : Ending.values()) {
            if (now >= timeOf(ending)) {
                return ending;
            }
        }
        return null;
    }

    /** Only data counts as a sign of life, since without a wrapping anyone can forge a control packet. */
    private long timeOf(Ending ending) {
        return switch (ending) {
            case EXITED -> lane.exited ? upAt : Time.NEVER;
            case SILENT -> Time.after(Math.max(upAt, lane.in.lastAt()), timers.pingTimeout());
            case INACTIVE -> Time.after(activeAt, timers.inactive());
            case EXPIRED -> Time.after(upAt, timers.sessionTimeout());
            case NO_NEW_KEY -> keys.expiresAt();
        };
    }

    /** Does what is due, and returns the next deadline. */
    public long advance(long now) {
        if (!link.equals(lane.link())) {
            link = lane.link();
            log.detail("the peer is now at " + lane.endpoint());
            sizing = new PacketSizing(lane, terms, signals, log, now);
        }
        long deadline = keys.advance(now);
        // Before the push is acknowledged, the client has no key to read a probe with.
        if (session.keyId() != 0 || session.isIdle() || lane.in.packets() > 0) {
            deadline = Math.min(deadline, sizing.advance(session.resendTimeout(), now));
        }
        if (now >= pingAt()) {
            pingedAt = now;
            signals.signal(lane, Signal.PING, 0, now);
        }
        for (Ending ending : Ending.values()) {
            deadline = Math.min(deadline, timeOf(ending));
        }
        deadline = Math.min(deadline, Time.after(now, timers.inactive().dividedBy(ACTIVITY_CHECKS)));
        return Math.min(deadline, pingAt());
    }

    private long pingAt() {
        long sentAt = Math.max(pingedAt, lane.out.lastAt());
        long waitingSince = session.waitingSince();
        boolean unanswered = waitingSince != Time.NEVER && waitingSince > sentAt;
        return Math.min(Time.after(sentAt, timers.ping()), unanswered ? waitingSince + MOVED : Time.NEVER);
    }

    /** Returns the counters of a session and its lane. */
    public static Traffic traffic(Session session, Lane lane) {
        return new Traffic(
                lane.in.wireBytes() + session.bytesIn(),
                lane.out.wireBytes() + session.bytesOut(),
                lane.in.packets(),
                lane.out.packets(),
                lane.in.plainBytes(),
                lane.out.plainBytes());
    }
}
