package org.qsvpn.cli.run;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.qsvpn.cli.CommandFailure;
import org.qsvpn.cli.Signals;
import org.qsvpn.config.Config;
import org.qsvpn.config.ConfigException;
import org.qsvpn.config.read.ConfigReader;
import org.qsvpn.config.read.KeyRequest;
import org.qsvpn.linux.Platform;
import org.qsvpn.log.Log;
import org.qsvpn.management.Signal;
import org.qsvpn.runtime.Vpn;

/** {@code qsvpn FILE} and {@code qsvpn --config FILE [--directive ARG...]}. */
public final class VpnCommand implements Vpn.Owner {
    private static final Path HERE = Path.of("").toAbsolutePath();

    private final List<String> arguments;

    private VpnCommand(List<String> arguments) {
        this.arguments = arguments;
    }

    /** Returns the exit status. */
    public static int run(List<String> arguments) {
        try {
            Optional<KeyRequest> request = KeyRequest.find(arguments, HERE);
            if (request.isPresent()) {
                KeyMaker.make(request.get());
                return 0;
            }
            return new VpnCommand(arguments).runVpn();
        } catch (ConfigException | IOException failure) {
            complain(CommandFailure.describe(failure));
        } catch (RuntimeException bug) {
            complain("internal error: " + bug);
        }
        return 1;
    }

    private int runVpn() throws ConfigException, IOException {
        Platform.require();
        Platform.linkAhead();
        return run(ConfigReader.read(arguments, HERE), this, _ -> {});
    }

    /** Runs fixed settings until a signal comes or the stream ends, and returns the exit status. */
    public static int runUntilEndOf(InputStream lifeline, Config config) throws ConfigException, IOException {
        Platform.require();
        return run(
                config,
                new Vpn.Owner() {},
                vpn -> Thread.ofPlatform().daemon().name("lifeline").start(() -> {
                    try {
                        lifeline.transferTo(OutputStream.nullOutputStream());
                    } catch (IOException broken) {
                        // That is an end too.
                    }
                    vpn.signal(Signal.SIGTERM);
                }));
    }

    private static int run(Config config, Vpn.Owner owner, Consumer<Vpn> watch) throws ConfigException, IOException {
        try (Log log = Log.open(config.log())) {
            Vpn vpn = new Vpn(config, log, owner);
            deliverSignalsTo(vpn);
            watch.accept(vpn);
            try {
                if (config.process().pidFile().isPresent()) {
                    Files.writeString(
                            config.process().pidFile().get(),
                            ProcessHandle.current().pid() + "\n");
                }
                vpn.run();
            } catch (ConfigException | IOException failure) {
                CommandFailure.describe(failure).lines().forEach(log::error);
                if (config.log().file().isPresent()) {
                    throw failure; // whoever started us is not looking at the log
                }
                return 1;
            }
            log.info("Exiting");
            return 0;
        }
    }

    private static void deliverSignalsTo(Vpn vpn) {
        for (Signal signal : Signal.values()) {
            Signals.on(signal.name().substring("SIG".length()), () -> vpn.signal(signal));
        }
        Signals.on("INT", () -> vpn.signal(Signal.SIGTERM));
    }

    @Override
    public Config reread(Config old) throws ConfigException {
        return ConfigReader.read(arguments, HERE);
    }

    private static void complain(String message) {
        message.lines().forEach(line -> System.err.println("qsvpn: " + line));
    }
}
