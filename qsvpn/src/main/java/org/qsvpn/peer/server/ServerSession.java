package org.qsvpn.peer.server;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.qsvpn.config.ClientOverrides;
import org.qsvpn.config.Config;
import org.qsvpn.control.Event;
import org.qsvpn.control.PushReply;
import org.qsvpn.control.Screen;
import org.qsvpn.control.Session;
import org.qsvpn.log.Log;
import org.qsvpn.net.IpAddress;
import org.qsvpn.peer.Explanations;
import org.qsvpn.peer.Lane;
import org.qsvpn.peer.Link;
import org.qsvpn.peer.OptionsString;
import org.qsvpn.peer.Security;
import org.qsvpn.peer.Time;
import org.qsvpn.peer.Upkeep;
import org.qsvpn.pqc.Secret;
import org.qsvpn.tls.TlsEngine;
import org.qsvpn.tls.TlsSession;
import org.qsvpn.wire.KeyMessage;
import org.qsvpn.wire.PeerInfo;

/**
 * One client on a server. Admission is a chain of steps, each started by the answer to the one
 * before: password, own settings, seat, last word. Keys and options exist only after the last.
 */
final class ServerSession {
    /** How long a parting message is resent. Traffic has stopped by then, and nothing extends it. */
    private static final long LINGER = 5 * Time.SECOND;

    private interface Step<T> {
        void take(T answer, long now) throws Refusal;
    }

    final long clientId;
    final Lane lane;
    final Session session;

    private final Site site;
    private final Config config;
    private final long id;
    private final Instant since;
    private final PasswordCheck passwords;
    private @Nullable Applicant client;
    private Roster.@Nullable Seat seat;
    private @Nullable Upkeep upkeep;
    private List<String> unpushed = List.of();
    private boolean wantsPush;
    private boolean spoofLogged;
    private long closesAt = Time.NEVER;

    ServerSession(Site site, long id, Link link, Screen.Opening opening, long now) {
        this.site = site;
        this.id = id;
        config = site.basics().config;
        clientId = opening.clientId();
        since = site.basics().surroundings.clock().instant();
        passwords = new PasswordCheck(site);
        lane = new Lane(link, () -> site.agenda().post(time -> site.agenda().schedule(this, time)), now);
        session = Session.accept(site.basics().channel(lane, () -> TlsEngine.server(site.tls())), opening, now);
    }

    /** Does what is due, and returns the next deadline. */
    long advance(long now) {
        lane.clearNotice();
        for (Event event = session.next(); event != null; event = session.next()) {
            try {
                handle(event, now);
            } catch (Refusal refusal) {
                refuse(refusal, now);
            }
        }
        long deadline = isEnded() ? Time.NEVER : upkeep == null ? awaitAdmission(now) : keepUp(upkeep, now);
        return Math.min(Math.min(deadline, closesAt), session.flush(now));
    }

    private void handle(Event event, long now) throws Refusal {
        switch (event) {
            case Event.Introduced(KeyMessage message, TlsSession tls) -> {
                try (Secret _ = message.password()) {
                    introduced(message, tls, now);
                }
            }
            // Until a rekey is accepted, whoever speaks under its key id may be someone else.
            case Event.Message _ when upkeep != null && !session.isKeyed() -> {}
            case Event.Message(String text) when text.equals("EXIT") -> end(Upkeep.Ending.EXITED.reason, null, now);
            case Event.Message(String text) -> wantsPush |= text.equals("PUSH_REQUEST");
            case Event.Broken broken ->
                broke(Explanations.ofClient(broken, site.tls().groups()), Explanations.isOutage(broken), now);
            case Event.Secured _ -> {}
        }
    }

    private void broke(String cause, boolean outage, long now) {
        // Without a wrapping, anyone on the path can spoil a rekey or a record, so that alone ends nothing.
        if (upkeep == null || (session.isWrapped() && !session.isKeyed() && !outage)) {
            end(cause, null, now);
        } else if (!isEnded()) {
            about(site.refusals()).warn("the control channel failed, and the old key still serves: " + cause);
        }
    }

    private void introduced(KeyMessage message, TlsSession tls, long now) throws Refusal {
        if (isEnded()) {
            introduce();
        } else if (upkeep != null && client != null) {
            rekeying(client, upkeep, message, tls, now);
        } else {
            introduce();
            Applicant applicant = Applicant.of(config, message, tls);
            client = applicant;
            wantsPush = applicant.info().has(PeerInfo.UNASKED_PUSH);
            // A CRL may have come since the certificate did.
            endIfRevoked(now);
            checkPassword(
                    applicant,
                    message,
                    (_, _) -> ask(
                            site.gate().lookUp(info(applicant)),
                            (overrides, time) -> seat(applicant, overrides, time)));
        }
    }

    private void introduce() {
        var cipher = client == null ? config.data().ciphers().getFirst() : client.cipher();
        session.introduce(OptionsString.of(config, lane.link(), cipher), "", Secret.copyOf(new byte[0]), PeerInfo.NONE);
    }

    /** Our key message waits for the password check, so the client cannot use the new key before we do. */
    private void rekeying(Applicant known, Upkeep running, KeyMessage message, TlsSession tls, long now)
            throws Refusal {
        if (!known.hasCertificateOf(tls)) {
            broke("a rekey came with another certificate", false, now);
            return;
        }
        Applicant again = Applicant.of(config, message, tls);
        if (!again.userName().equals(known.userName())) {
            throw Refusal.explained("the user name changed in a rekey");
        }
        checkPassword(again, message, (_, time) -> {
            if (!session.isBroken()) {
                client = known.over(tls);
                introduce();
                running.keys.install(time);
                log().debug("new key " + session.keyId());
            }
        });
    }

    private void checkPassword(Applicant applicant, KeyMessage message, Step<Boolean> then) throws Refusal {
        ask(passwords.check(applicant, info(applicant), message.password()), (right, now) -> {
            if (!right) {
                throw Refusal.unexplained("wrong password for the user " + applicant.userName());
            }
            then.take(true, now);
        });
    }

    private void seat(Applicant applicant, ClientOverrides overrides, long now) throws Refusal {
        if (overrides.disabled()) {
            throw Refusal.unexplained("client-config-dir disables it, or ccd-exclusive finds no file for it");
        }
        Roster.Seat taken = site.roster().seat(this, applicant, now);
        seat = taken;
        site.roster().assign(taken, applicant, overrides);
        askEvenIfEnded(site.gate().connect(info(applicant), overrides), (answer, time) -> {
            if (answer.disabled()) {
                throw Refusal.unexplained("client-connect refused it");
            }
            try {
                if (!isEnded()) {
                    start(applicant, taken, answer, time);
                }
            } finally {
                if (upkeep == null) {
                    // Whoever said yes is owed the news that the client has gone.
                    site.host().disconnected(info(applicant), "it was gone before it was up");
                }
            }
        });
    }

    private void start(Applicant applicant, Roster.Seat taken, ClientOverrides overrides, long now) throws Refusal {
        overrides.notes().forEach(note -> note.logTo(log()));
        site.roster().assign(taken, applicant, overrides);
        Offer offer = Offer.to(applicant, config, overrides, taken);
        upkeep = new Upkeep(site.basics(), session, lane, offer.terms(), site.signals(), log(), now);
        site.roster().route(taken, overrides.iroutes(), log(), now);
        site.lobby().leave(this, true);
        unpushed = new ArrayList<>(offer.options());
        passwords.freshToken(applicant, now).ifPresent(unpushed::add);
        ClientInfo info = info(applicant);
        IpAddress address = info.ipv4() == null ? info.ipv6() : info.ipv4();
        log().info("connected" + (address == null ? "" : " as " + address) + ": "
                + info.security().summary());
        site.host().connected(info);
    }

    /** Takes the next step on the control thread once the answer has come, unless the session has ended by then. */
    private <T> void ask(CompletableFuture<T> question, Step<T> step) {
        askEvenIfEnded(question, (answer, now) -> {
            if (!isEnded()) {
                step.take(answer, now);
            }
        });
    }

    private <T> void askEvenIfEnded(CompletableFuture<T> question, Step<T> step) {
        var _ = question.whenComplete((answer, error) -> site.agenda().post(now -> {
            try {
                if (error != null) {
                    throw Refusal.ofFailedCheck(error, client == null ? PeerInfo.NONE : client.info());
                }
                step.take(answer, now);
            } catch (Refusal refusal) {
                refuse(refusal, now);
            }
            site.agenda().schedule(this, now);
        }));
    }

    private long awaitAdmission(long now) {
        long giveUpAt = session.startedAt() + config.timers().handshakeWindow().toNanos();
        if (now >= giveUpAt) {
            end(client == null ? "the handshake was not finished in time" : "its checks took too long", null, now);
        }
        return giveUpAt;
    }

    private long keepUp(Upkeep running, long now) {
        Upkeep.Ending ending = running.ending(now);
        if (ending != null) {
            end(
                    ending.reason,
                    ending == Upkeep.Ending.SILENT || ending == Upkeep.Ending.EXITED
                            ? null
                            : "RESTART," + ending.reason,
                    now);
            return Time.NEVER;
        }
        boolean mayPush = wantsPush && session.isKeyed();
        if (mayPush && !unpushed.isEmpty()) {
            PushReply.split(unpushed).forEach(session::say);
            unpushed = List.of();
        }
        if (client != null && mayPush) {
            passwords.freshToken(client, now).ifPresent(token -> session.say(PushReply.KEYWORD + "," + token));
        }
        if (lane.spoofed != null && !spoofLogged) {
            spoofLogged = true;
            log().warn("dropped its packets from " + lane.spoofed + "; a network behind a client needs iroute");
        }
        return Math.min(running.advance(now), mayPush ? passwords.renewsAt() : Time.NEVER);
    }

    private void refuse(Refusal refusal, long now) {
        if (!isEnded() && !session.hasIntroduced()) {
            introduce();
        }
        end(refusal.reason(), refusal.reply(), now);
    }

    /** Stops the client's traffic at once, and tells it {@code parting} if that is not null. */
    void end(String reason, @Nullable String parting, long now) {
        if (isEnded()) {
            return;
        }
        closesAt = now + LINGER;
        session.discardUnsent();
        if (parting != null) {
            session.say(parting);
        }
        if (seat != null) {
            site.roster().unseat(seat);
        }
        if (upkeep != null && client != null) {
            log().info("disconnected: " + reason);
            site.host().disconnected(info(client), reason);
        } else {
            about(site.refusals()).warn("refused: " + reason);
        }
        site.agenda().schedule(this, now);
    }

    /** Ends the session if a CRL lists its certificate, and tells the client so. */
    void endIfRevoked(long now) {
        if (client != null && site.basics().trust.isRevoked(client.chain())) {
            end("its certificate has been revoked", "HALT,your certificate has been revoked", now);
        }
    }

    /** Ends the session by {@code time}, whatever is still unacknowledged then. */
    void closeBy(long time) {
        closesAt = Math.min(closesAt, time);
    }

    /** Gives up this session's place in a full lobby. */
    void evict(long now) {
        end("it was too slow while others waited", null, now);
        closeBy(now);
        site.lobby().leave(this, false);
    }

    boolean isEnded() {
        return closesAt != Time.NEVER;
    }

    boolean isUp() {
        return upkeep != null && !isEnded();
    }

    /** Tells whether this has ended and has nothing more to deliver. */
    boolean isFinished(long now) {
        return isEnded() && (now >= closesAt || session.isIdle());
    }

    /** Describes the client, once it has said who it is. */
    Optional<ClientInfo> info() {
        return Optional.ofNullable(client).map(this::info);
    }

    private ClientInfo info(Applicant applicant) {
        return new ClientInfo(
                id,
                seat == null ? -1 : seat.peerId,
                applicant.name(),
                applicant.userName().isEmpty() ? null : applicant.userName(),
                lane.link().remote(),
                seat == null ? null : Roster.addressOf(seat.ipv4()).orElse(null),
                seat == null ? null : Roster.addressOf(seat.ipv6()).orElse(null),
                since,
                Security.of(applicant.tls(), applicant.cipher()),
                applicant.chain(),
                applicant.info().values(),
                Upkeep.traffic(session, lane));
    }

    private Log log() {
        return about(site.basics().log);
    }

    private Log about(Log log) {
        return log.about((client == null ? "" : client.name() + "/") + lane.endpoint());
    }
}
