package org.qsvpn.runtime;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.qsvpn.config.AuthTokens;
import org.qsvpn.config.Config;
import org.qsvpn.config.ConfigException;
import org.qsvpn.config.LinkOptions;
import org.qsvpn.config.Protocol;
import org.qsvpn.config.load.Wrappings;
import org.qsvpn.management.Signal;
import org.qsvpn.management.Snapshot;
import org.qsvpn.management.State;
import org.qsvpn.net.Endpoint;
import org.qsvpn.peer.Link;
import org.qsvpn.peer.Surroundings;
import org.qsvpn.peer.server.ClientInfo;
import org.qsvpn.peer.server.ServerEngine;
import org.qsvpn.peer.server.ServerHost;
import org.qsvpn.wire.AuthTokenKey;

/** Runs the server engine on a port and a device. */
final class Server implements Side {
    private final Config config;
    private final Keys keys;
    private final Context context;
    private final Outbox outbox = Outbox.forControl();
    private final Plumbing plumbing;
    private final Doorman doorman;
    private final ServerEngine engine;
    private final Machine machine;
    private volatile @Nullable StreamTransport streams;

    Server(Config config, Keys keys, Plumbing plumbing, Context context) throws IOException, ConfigException {
        this.config = config;
        this.keys = keys;
        this.plumbing = plumbing;
        this.context = context;
        doorman = new Doorman(config, plumbing, context.privileges());
        engine = new ServerEngine(
                config,
                keys.tls(),
                Wrappings.load(config.server().link().wrapping(), true),
                tokenKey(config),
                new Host(),
                doorman,
                new Surroundings(context.log(), InstantSource.system(), new SecureRandom()),
                System.nanoTime());
        machine = new Machine(engine, outbox, plumbing.host().device(), context.inbox(), context.log());
    }

    private static Optional<AuthTokenKey> tokenKey(Config config) throws ConfigException {
        AuthTokens tokens = config.server().authentication().tokens().orElse(null);
        return tokens == null || tokens.secret().isEmpty()
                ? Optional.empty()
                : Optional.of(Wrappings.tokenKey(tokens.secret().get()));
    }

    @Override
    public Signal run() throws IOException {
        Optional<LeaseFile> leaseFile = LeaseFile.open(config.server().poolFile(), engine, context.log());
        Signal ending = Signal.SIGTERM;
        try (doorman;
                Transport transport = listen()) {
            plumbing.bringUp(config.network(), config.device().mtu(), List.of(), Optional.empty());
            context.privileges().perform(plumbing.host(), false, context.log());
            doorman.checkAccess();
            try (machine;
                    Housekeeper housekeeper = new Housekeeper(machine, engine, keys.crlWatch(), leaseFile)) {
                machine.start();
                transport.start(machine);
                housekeeper.start();
                announce(transport.localAddress());
                ending = serve();
                context.management()
                        .state(ending == Signal.SIGTERM ? State.EXITING : State.RECONNECTING, ending.name());
            }
        } finally {
            if (leaseFile.isPresent()) {
                leaseFile.get().close();
            }
            plumbing.runDownScripts(ending);
        }
        return ending;
    }

    private Transport listen() throws IOException {
        LinkOptions link = config.server().link();
        InetSocketAddress local = Addresses.local(link, link.ipVersion());
        if (link.protocol() == Protocol.UDP) {
            return new DatagramTransport(
                    local, link, config.sockets(), plumbing.host().device().queues());
        }
        StreamTransport listening = StreamTransport.listen(local, link.ipv6Only(), config.sockets(), new Host());
        streams = listening;
        return listening;
    }

    private void announce(InetSocketAddress local) {
        context.log().info("Listening on " + config.server().link().protocol() + " " + Endpoint.of(local));
        context.log().info(Context.READY);
        Snapshots.reportConnected(context.management(), config.network(), Optional.empty());
        context.owner().listening(local);
    }

    private Signal serve() {
        while (true) {
            Signal signal = context.inbox().awaitSignal();
            if (context.endsTheRun(signal)) {
                return signal;
            }
            context.log().info(signal + ": telling every client to reconnect");
            machine.control().execute(now -> engine.kill(_ -> true, "RESTART", now));
        }
    }

    @Override
    public Snapshot snapshot() {
        return machine.control().ask(engine::status).map(Snapshots::of).orElse(Snapshots.EMPTY);
    }

    @Override
    public boolean disconnect(long clientId, String message) {
        return machine.control()
                        .ask(now -> engine.kill(client -> client.id() == clientId, message, now))
                        .orElse(0)
                > 0;
    }

    /** Carries the engine's wishes out, and brings it news of TCP connections. */
    private final class Host implements ServerHost, StreamTransport.Listener {
        @Override
        public void send(Link to, byte[] packet) {
            outbox.add(to, packet, 0, packet.length);
        }

        @Override
        public void close(Link link) {
            if (link instanceof StreamLink stream) {
                outbox.flush();
                stream.transport().drop(stream);
            }
        }

        @Override
        public void wake() {
            machine.control().wake();
        }

        @Override
        public void connected(ClientInfo client) {
            StreamTransport listening = streams;
            if (listening != null) {
                listening.befriend(client.remote());
            }
        }

        @Override
        public void disconnected(ClientInfo client, String reason) {
            doorman.left(client);
        }

        @Override
        public void opened(StreamLink link) {
            machine.control().execute(now -> engine.linkOpened(link, now));
        }

        @Override
        public void closed(StreamLink link) {
            machine.control().execute(now -> engine.linkClosed(link, now));
        }
    }
}
