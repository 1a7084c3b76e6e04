package org.qsvpn.runtime;

import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.qsvpn.config.Config;
import org.qsvpn.config.ConfigException;
import org.qsvpn.config.Connection;
import org.qsvpn.config.Protocol;
import org.qsvpn.config.Pushed;
import org.qsvpn.config.load.Wrappings;
import org.qsvpn.log.Log;
import org.qsvpn.management.Signal;
import org.qsvpn.management.Snapshot;
import org.qsvpn.management.State;
import org.qsvpn.net.Endpoint;
import org.qsvpn.net.IpAddress;
import org.qsvpn.peer.Link;
import org.qsvpn.peer.Surroundings;
import org.qsvpn.peer.client.ClientEngine;
import org.qsvpn.peer.client.ClientHost;
import org.qsvpn.peer.client.ClientPhase;
import org.qsvpn.peer.client.Credentials;
import org.qsvpn.peer.client.Failure;
import org.qsvpn.peer.client.Tunnel;
import org.qsvpn.pqc.Secret;
import org.qsvpn.wire.Wrapping;

/** Runs the client engine: tries one server after another, and keeps the host in step with the tunnel. */
final class Client implements Side {
    /** A tunnel that lasted this long is tried again at once; a shorter one must not make us spin. */
    private static final Duration STABLE = Duration.ofSeconds(1);

    /** What the engine says comes after this mark is about the attempt that posted it. */
    private static final class AttemptMark {}

    private final Config config;
    private final Keys keys;
    private final Plumbing plumbing;
    private final Context context;
    private final Log log;
    private final Outbox outbox = Outbox.forControl();
    private final IdentityHashMap<Connection, Wrapping> wrappings = new IdentityHashMap<>();
    private final Remotes remotes;
    private final Logins logins;
    private final Dialer dialer;
    private final ClientEngine engine;
    private final Machine machine;

    /** When the present attempt first came up, if it has. */
    private @Nullable Long upSince;

    Client(Config config, Keys keys, Plumbing plumbing, Context context) throws ConfigException {
        this.config = config;
        this.keys = keys;
        this.plumbing = plumbing;
        this.context = context;
        log = context.log();
        for (Connection connection : config.client().connections()) {
            wrappings.put(connection, Wrappings.load(connection.link().wrapping(), false));
        }
        SecureRandom random = new SecureRandom();
        Host host = new Host();
        remotes = new Remotes(config.client(), random);
        logins = new Logins(config.client().login(), context);
        dialer = new Dialer(config, context.inbox(), host);
        engine = new ClientEngine(config, keys.tls(), host, new Surroundings(log, InstantSource.system(), random));
        machine = new Machine(engine, outbox, plumbing.host().device(), context.inbox(), log);
    }

    @Override
    public Signal run() throws IOException, ConfigException {
        Signal ending = Signal.SIGTERM;
        try (logins;
                dialer;
                machine;
                Housekeeper housekeeper = new Housekeeper(machine, engine, keys.crlWatch(), Optional.empty())) {
            machine.start();
            housekeeper.start();
            ending = stayConnected();
            context.management().state(ending == Signal.SIGTERM ? State.EXITING : State.RECONNECTING, ending.name());
        } finally {
            plumbing.runDownScripts(ending);
        }
        return ending;
    }

    private Signal stayConnected() throws IOException, ConfigException {
        Duration pause = Duration.ZERO;
        for (boolean first = true; ; first = false) {
            try {
                context.inbox().sleep(pause);
                if (!first) {
                    context.awaitRelease();
                }
                Failure failure = attempt();
                if (failure.kind() == Failure.Kind.INACTIVE && failure.advice() == Failure.Advice.GIVE_UP) {
                    return Signal.SIGTERM;
                }
                pause = pauseAfter(failure);
                context.management().state(State.RECONNECTING, Snapshots.reason(failure));
                log.info(pause.isZero() ? "Reconnecting" : "Reconnecting in " + pause.toSeconds() + " s");
            } catch (Signalled signalled) {
                if (context.endsTheRun(signalled.signal())) {
                    return signalled.signal();
                }
                pause = Duration.ZERO;
                context.management()
                        .state(State.RECONNECTING, signalled.signal().name());
                log.info(signalled.signal() + ": reconnecting");
            }
            if (!config.device().persist()) {
                plumbing.takeDown();
            }
        }
    }

    private Duration pauseAfter(Failure failure) throws IOException {
        boolean refused = failure.kind() == Failure.Kind.AUTH_FAILED && failure.advice() == Failure.Advice.GIVE_UP;
        if (refused ? !logins.retryAfterRefusal() : failure.advice() == Failure.Advice.GIVE_UP) {
            throw new IOException("giving up: " + failure.message());
        }
        boolean stable = upSince != null && System.nanoTime() - upSince > STABLE.toNanos();
        remotes.failed(failure.advice() == Failure.Advice.NEXT_REMOTE);
        if (upSince != null) {
            remotes.succeeded();
        } else if (remotes.isExhausted()) {
            throw new IOException("giving up: no server was reached in the tries that `connect-retry-max` allows");
        }
        return !failure.backOff().isZero() ? failure.backOff() : stable ? Duration.ZERO : remotes.pause();
    }

    /** Connects to the next server, and returns when that has failed or the tunnel is lost. */
    private Failure attempt() throws IOException, ConfigException, Signalled {
        upSince = null;
        Credentials login = logins.get();
        Connection connection = remotes.connection();
        Link link;
        try {
            link = dial(connection);
        } catch (IOException unreachable) {
            String message = "cannot reach " + connection.host() + ": " + unreachable.getMessage();
            log.warn(message);
            return new Failure(Failure.Kind.NO_ANSWER, message, Failure.Advice.NEXT_REMOTE, Duration.ZERO);
        }
        long began = System.nanoTime();
        startEngine(link, connection, login);
        while (true) {
            Object event = context.inbox().take();
            if (event instanceof Failure failure) {
                return failure;
            } else if (event instanceof Tunnel tunnel) {
                bringUp(tunnel, Duration.ofNanos(System.nanoTime() - began));
            } else if (event instanceof ClientPhase phase) {
                context.management().state(State.valueOf(phase.name()), "");
            }
        }
    }

    private Link dial(Connection connection) throws IOException, ConfigException, Signalled {
        if (remotes.needsAddresses()) {
            resolve(connection);
        }
        plumbing.host().keepOutside(remotes.address());
        log.info("Connecting to " + connection.host() + " port " + connection.port() + " over "
                + connection.link().protocol()
                + (connection.proxy().isPresent() ? " through the proxy " + Dialer.firstHop(connection) : ""));
        if (connection.link().protocol() == Protocol.TCP) {
            context.management().state(State.TCP_CONNECT, "");
        }
        return dialer.dial(connection, remotes.address());
    }

    private void resolve(Connection connection) throws IOException, ConfigException, Signalled {
        String host = Dialer.firstHop(connection);
        if (IpAddress.parse(host).isPresent()) {
            remotes.found(Addresses.resolve(host, connection.link().ipVersion()));
            return;
        }
        context.management().state(State.RESOLVE, "");
        try {
            remotes.found(context.inbox()
                    .await(() -> Addresses.resolve(host, connection.link().ipVersion())));
        } catch (IOException unresolved) {
            remotes.found(List.of());
            if (!remotes.hasAddress()) {
                throw unresolved;
            }
            log.warn(unresolved.getMessage() + "; using its last known address");
        }
    }

    /** Returns once the engine has turned to this link, having passed over all news of earlier attempts. */
    private void startEngine(Link link, Connection connection, @Nullable Credentials login) throws Signalled {
        Wrapping wrapping = Objects.requireNonNull(wrappings.get(connection));
        AttemptMark mark = new AttemptMark();
        // Its own copy, since a signal may make this thread wipe the original before the engine has read it.
        Credentials copy = login == null
                ? null
                : new Credentials(login.userName(), Secret.take(login.password().exposeCopy()));
        logins.used();
        machine.control().execute(now -> {
            context.inbox().post(mark);
            try (Secret _ = copy == null ? null : copy.password()) {
                engine.connect(link, connection, wrapping, copy, now);
            }
        });
        // Only now, or news of the link's end could reach the engine before the link does.
        Dialer.transportOf(link).start(machine);
        Object event;
        do {
            event = context.inbox().take();
        } while (event != mark);
    }

    private void bringUp(Tunnel tunnel, Duration handshake) throws IOException {
        Pushed pushed = tunnel.pushed();
        Optional<Endpoint> server = Optional.of(Endpoint.of(tunnel.link().remote()));
        context.management().state(State.ASSIGN_IP, "");
        plumbing.bringUp(pushed.network(), pushed.mtu(), pushed.foreignOptions(), server);
        context.privileges().perform(plumbing.host(), true, log);
        log.info(Context.READY);
        Snapshots.reportConnected(context.management(), pushed.network(), server);
        if (upSince == null) {
            upSince = System.nanoTime();
            context.owner().connected(tunnel, handshake);
        }
    }

    @Override
    public Snapshot snapshot() {
        return machine.control().ask(engine::status).map(Snapshots::of).orElse(Snapshots.EMPTY);
    }

    @Override
    public boolean disconnect(long clientId, String message) {
        return false;
    }

    /** Carries the engine's wishes out, and passes its news to the main thread. */
    private final class Host implements ClientHost, StreamTransport.Listener {
        @Override
        public void send(Link to, byte[] packet) {
            outbox.add(to, packet, 0, packet.length);
        }

        @Override
        public void close(Link link) {
            outbox.flush();
            dialer.release(link);
        }

        @Override
        public void wake() {
            machine.control().wake();
        }

        @Override
        public void progress(ClientPhase phase) {
            context.inbox().post(phase);
        }

        @Override
        public void up(Tunnel tunnel) {
            context.inbox().post(tunnel);
        }

        @Override
        public void failed(Failure failure) {
            context.inbox().post(failure);
        }

        @Override
        public void opened(StreamLink link) {}

        @Override
        public void closed(StreamLink link) {
            machine.control().execute(now -> engine.linkClosed(link, now));
        }
    }
}
