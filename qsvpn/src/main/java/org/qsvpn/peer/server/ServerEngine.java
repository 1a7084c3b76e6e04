package org.qsvpn.peer.server;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.qsvpn.config.Config;
import org.qsvpn.config.ServerOptions;
import org.qsvpn.config.load.TlsMaterial;
import org.qsvpn.control.Screen;
import org.qsvpn.control.Tokens;
import org.qsvpn.log.Log;
import org.qsvpn.net.Endpoint;
import org.qsvpn.peer.Basics;
import org.qsvpn.peer.DataPath;
import org.qsvpn.peer.Engine;
import org.qsvpn.peer.Lane;
import org.qsvpn.peer.Link;
import org.qsvpn.peer.PacketSink;
import org.qsvpn.peer.Surroundings;
import org.qsvpn.peer.Time;
import org.qsvpn.peer.Traffic;
import org.qsvpn.peer.Upkeep;
import org.qsvpn.routing.Lease;
import org.qsvpn.routing.RouteTable;
import org.qsvpn.tls.protocol.ClientAuth;
import org.qsvpn.wire.AuthTokenKey;
import org.qsvpn.wire.BadPacketException;
import org.qsvpn.wire.ControlPacket;
import org.qsvpn.wire.Drop;
import org.qsvpn.wire.Wrapping;
import org.qsvpn.x509.Crl;

/** A VPN server for many clients, over datagrams or streams. */
public final class ServerEngine implements Engine {
    /** Handshakes are slow, so the caller gets to read packets and the clock after this many sessions. */
    private static final int SESSIONS_PER_TURN = 8;

    private static final long STOPPING = 1500 * Time.MILLISECOND;
    private static final long CHORES = 60 * Time.SECOND;
    private static final long MAC_AGE = 300 * Time.SECOND;

    private final Basics basics;
    private final ServerOptions options;
    private final Directory directory;
    private final Screen screen;
    private final Site site;
    private final Agenda<ServerSession> agenda;
    private final ExpiryWatch expiry;
    private final Log faults;
    private final Map<Long, ServerSession> sessions = new HashMap<>();

    /** How many sessions each TCP connection carries: one, or two while a client starts afresh on it. */
    private final Map<Link, Integer> streams = new HashMap<>();

    /** TCP connections that have no session yet, with the time at which to close each, earliest first. */
    private final LinkedHashMap<Link, Long> unused = new LinkedHashMap<>();

    private Traffic past = Traffic.NONE;
    private long nextId;
    private long choresAt;
    private boolean stopping;

    /** Makes a server. Without {@code tokenKey}, auth tokens last only as long as it does. */
    public ServerEngine(
            Config config,
            TlsMaterial tls,
            Wrapping wrapping,
            Optional<AuthTokenKey> tokenKey,
            ServerHost host,
            Gatekeeper gate,
            Surroundings surroundings,
            long now) {
        basics = new Basics(config, tls, host, surroundings);
        options = config.server();
        var random = surroundings.random();
        directory = new Directory(random.nextLong());
        screen = new Screen(
                wrapping, options.initialRate(), config.timers().handshakeWindow(), surroundings.clock(), random, now);
        agenda = new Agenda<>(host::wake);
        expiry = new ExpiryWatch(tls, basics);
        faults = basics.log.limited();
        choresAt = now;
        ClientAuth clientAuth = switch (options.authentication().clientCertificate()) {
            case REQUIRED -> ClientAuth.REQUIRED;
            case OPTIONAL -> ClientAuth.OPTIONAL;
            case NONE -> ClientAuth.NONE;
        };
        site = new Site(
                basics,
                host,
                gate,
                basics.tls.withClientAuth(clientAuth),
                new Roster(config, directory),
                agenda,
                new Lobby(options.connectRate().orElse(null), screen.cookieLifetime(), now),
                basics.signalPath(this::newDataPath),
                options.authentication()
                        .tokens()
                        .map(settings -> new Tokens(settings, tokenKey.orElseGet(() -> AuthTokenKey.generate(random))))
                        .orElse(null),
                basics.log.limited());
    }

    @Override
    public DataPath newDataPath(PacketSink sink) {
        return new ServerPath(sink, basics.drops, basics.isEthernet(), options, directory, screen);
    }

    @Override
    public void receive(Link from, byte[] packet, long now) {
        try {
            ServerSession known = sessions.get(ControlPacket.senderOf(packet, 0));
            ServerSession receiver = known == null ? open(from, packet, now) : known;
            if (!from.equals(receiver.lane.link())) {
                throw new BadPacketException(Drop.BAD_COOKIE);
            }
            agenda.schedule(receiver, now);
            receiver.session.receive(packet, now);
        } catch (BadPacketException e) {
            basics.drops.count(e.reason());
        }
    }

    private ServerSession open(Link from, byte[] packet, long now) throws BadPacketException {
        Endpoint endpoint = Endpoint.of(from.remote());
        Screen.Opening opening = screen.open(endpoint, packet, now);
        site.lobby().makeRoom(opening.clientId(), endpoint.address(), now);
        ServerSession opened = new ServerSession(site, nextId++, from, opening, now);
        sessions.put(opened.clientId, opened);
        directory.addSession(opened);
        site.lobby().enter(opened, now);
        if (from.isStream()) {
            unused.remove(from);
            streams.merge(from, 1, Integer::sum);
        }
        return opened;
    }

    @Override
    public long advance(long now) {
        for (int turn = 0; turn < SESSIONS_PER_TURN; turn++) {
            agenda.runPosted(now);
            ServerSession due = agenda.takeDue(now);
            if (due == null) {
                break;
            }
            if (due.equals(sessions.get(due.clientId))) {
                serve(due, now);
            }
        }
        while (!unused.isEmpty() && unused.firstEntry().getValue() <= now) {
            basics.host.close(unused.pollFirstEntry().getKey());
        }
        if (now >= choresAt) {
            choresAt = now + CHORES;
            directory.routes.forgetMacsBefore(now - MAC_AGE);
            expiry.check();
        }
        long deadline = Math.min(agenda.deadline(), basics.drops.report(basics.log, now));
        return Math.min(
                deadline, unused.isEmpty() ? choresAt : unused.firstEntry().getValue());
    }

    private void serve(ServerSession due, long now) {
        try {
            agenda.schedule(due, due.advance(now));
        } catch (RuntimeException defect) {
            // One client's packets must never end the others' sessions.
            faults.error("internal error, please report it: " + defect + " at " + List.of(defect.getStackTrace()));
            due.end("of an internal error", null, now);
            due.closeBy(now);
        }
        if (due.isFinished(now)) {
            discard(due);
        }
    }

    private void discard(ServerSession finished) {
        sessions.remove(finished.clientId);
        directory.removeSession(finished.clientId);
        agenda.cancel(finished);
        site.lobby().leave(finished, false);
        finished.session.close();
        past = past.plus(Upkeep.traffic(finished.session, finished.lane));
        Link link = finished.lane.link();
        if (streams.containsKey(link) && streams.compute(link, (_, n) -> n == null || n == 1 ? null : n - 1) == null) {
            basics.host.close(link);
        }
    }

    /** Says that a TCP connection was accepted. It is closed again unless a session starts on it in time. */
    public void linkOpened(Link link, long now) {
        if (!streams.containsKey(link)) {
            unused.put(link, now + basics.config.timers().handshakeWindow().toNanos());
        }
    }

    @Override
    public void linkClosed(Link link, long now) {
        if (unused.remove(link) != null) {
            basics.host.close(link);
        }
        if (!streams.containsKey(link)) {
            return;
        }
        for (ServerSession each : List.copyOf(sessions.values())) {
            if (each.lane.link().equals(link)) {
                // What came just before the close may say why.
                serve(each, now);
                each.end("it closed the connection", null, now);
                each.closeBy(now);
                agenda.schedule(each, now);
            }
        }
    }

    @Override
    public void replaceCrls(List<Crl> crls, long now) {
        basics.trust.replaceCrls(crls);
        expiry.check();
        for (ServerSession each : sessions.values()) {
            each.endIfRevoked(now);
        }
    }

    /**
     * Ends the sessions of some clients, and returns how many.
     *
     * @param message {@code RESTART} or {@code HALT}, with any text after a comma
     */
    public int kill(Predicate<ClientInfo> which, String message, long now) {
        List<ServerSession> victims = site.roster().connected().stream()
                .filter(each -> each.info().filter(which).isPresent())
                .toList();
        victims.forEach(victim -> victim.end("the operator ended its session", message, now));
        return victims.size();
    }

    @Override
    public void stop(long now) {
        stopping = true;
        screen.close();
        int notice = options.link().exitNotify();
        for (ServerSession each : sessions.values()) {
            each.end(
                    "the server is stopping",
                    notice == 0 || !each.isUp() ? null : notice == 1 ? "RESTART" : "RESTART,[N]",
                    now);
            each.closeBy(now + STOPPING);
            agenda.schedule(each, now);
        }
        unused.keySet().forEach(basics.host::close);
        unused.clear();
    }

    @Override
    public boolean isStopped() {
        return stopping && sessions.isEmpty();
    }

    /** Returns the clients, routes and counters. */
    public ServerStatus status(long now) {
        Instant at = basics.surroundings.clock().instant();
        Map<Lane, ClientInfo> clients = new LinkedHashMap<>();
        for (ServerSession each : site.roster().connected()) {
            each.info().ifPresent(info -> clients.put(each.lane, info));
        }
        List<RouteInfo> routes = new ArrayList<>();
        for (RouteTable.Route<Lane> route : directory.routes.routes()) {
            ClientInfo owner = clients.get(route.owner());
            if (owner != null) {
                Instant lastUsed = at.minus(Duration.ofNanos(now - route.lastUsed()));
                routes.add(new RouteInfo(route.target(), owner.commonName(), owner.remote(), lastUsed));
            }
        }
        Lobby lobby = site.lobby();
        return new ServerStatus(
                at,
                List.copyOf(clients.values()),
                List.copyOf(routes),
                lobby.size(),
                lobby.accepted(),
                lobby.refused(),
                sessions.values().stream()
                        .map(each -> Upkeep.traffic(each.session, each.lane))
                        .reduce(past, Traffic::plus),
                basics.drops.snapshot());
    }

    /** Returns which name had which pool address last, for {@code ifconfig-pool-persist}. */
    public List<Lease> leases() {
        return site.roster().pool.leases();
    }

    /** Takes the leases of an earlier run. */
    public void restoreLeases(List<Lease> leases) {
        leases.forEach(site.roster().pool::restore);
    }
}
