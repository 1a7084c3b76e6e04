package org.qsvpn.demo;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.qsvpn.config.Config;
import org.qsvpn.config.ConfigException;
import org.qsvpn.log.Log;
import org.qsvpn.management.Signal;
import org.qsvpn.peer.client.Tunnel;
import org.qsvpn.runtime.TunnelHost;
import org.qsvpn.runtime.Vpn;

/** One end of the demo, running on a thread of its own. */
final class Actor implements Vpn.Owner, AutoCloseable {
    /** A client's tunnel, and how long it took to make. */
    record Connected(Tunnel tunnel, Duration handshake) {}

    private static final int PATIENCE_SECONDS = 60;

    private final BlockingQueue<Object> news = new LinkedBlockingQueue<>();
    private final Stage stage;
    private final String role;
    private final Vpn vpn;
    private final Thread thread;

    Actor(Stage stage, Config config, Log log) throws IOException {
        this.stage = stage;
        role = config.isServer() ? "server" : "client";
        vpn = new Vpn(config, log.about(role), this);
        thread = stage.start(config.isServer(), this::play);
    }

    private void play() {
        try {
            vpn.run();
        } catch (IOException | ConfigException | RuntimeException failure) {
            news.add(failure);
        }
    }

    void awaitListening() throws IOException, InterruptedException {
        await(InetSocketAddress.class);
    }

    Connected awaitConnected() throws IOException, InterruptedException {
        return await(Connected.class);
    }

    Connected reconnect() throws IOException, InterruptedException {
        vpn.signal(Signal.SIGUSR1);
        return awaitConnected();
    }

    private <T> T await(Class<T> kind) throws IOException, InterruptedException {
        Object event = news.poll(PATIENCE_SECONDS, TimeUnit.SECONDS);
        if (event instanceof Exception failure) {
            throw new IOException("the " + role + " failed: " + failure.getMessage(), failure);
        }
        if (event == null) {
            throw new IOException("the " + role + " did not come up; --verbose shows its log");
        }
        return kind.cast(event);
    }

    @Override
    public TunnelHost openHost(Config config, Log log) throws IOException {
        return stage.openHost(config, log);
    }

    @Override
    public void listening(InetSocketAddress address) {
        news.add(address);
    }

    @Override
    public void connected(Tunnel tunnel, Duration handshake) {
        news.add(new Connected(tunnel, handshake));
    }

    @Override
    public void close() {
        vpn.signal(Signal.SIGTERM);
        try {
            thread.join();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
