package org.qsvpn.lab.benchmark;

import static org.qsvpn.lab.Lab.SERVER_IN_TUNNEL;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.qsvpn.lab.Daemon;
import org.qsvpn.lab.Lab;
import org.qsvpn.lab.Program;

/** How soon there is a tunnel, on good links and bad. */
class ConnectingBenchmark {
    private static final int TRIALS = Integer.getInteger("trials", 50);
    private static final Duration LIMIT = Duration.ofSeconds(60);

    /** From starting the program; infinite if it is not up within the limit. Returns once it is dialling. */
    private static CompletableFuture<Double> secondsToConnect(Rig rig, Program program, String settings) {
        long began = System.nanoTime();
        Daemon client = rig.client(program, "route-nopull\n" + settings);
        CompletableFuture<Double> trial = CompletableFuture.supplyAsync(
                () -> {
                    boolean up = Lab.holdsWithin(LIMIT, () -> client.log().contains(Daemon.READY));
                    double seconds = (System.nanoTime() - began) / 1e9;
                    client.kill();
                    return up ? seconds : Double.POSITIVE_INFINITY;
                },
                Thread::startVirtualThread);
        client.awaitLog(program == Program.QSVPN ? "Connecting to" : "link remote");
        return trial;
    }

    @Test
    void onACleanLink() throws IOException {
        Map<Program, Double> median = new EnumMap<>(Program.class);
        for (Program program : Program.values()) {
            try (Rig rig = new Rig(program, "duplicate-cn")) {
                median.put(
                        program,
                        1000
                                * Table.median(Stream.generate(() -> secondsToConnect(rig, program, "")
                                                .join())
                                        .limit(15)
                                        .toList()));
            }
        }
        Table.compare("Start to tunnel, median ms", median);
    }

    @Test
    void overALinkWithDelay() throws IOException {
        Map<Program, Double> seconds = new EnumMap<>(Program.class);
        Map<Program, Double> datagrams = new EnumMap<>(Program.class);
        for (Program program : Program.values()) {
            try (Rig rig = new Rig(program, "duplicate-cn")) {
                secondsToConnect(rig, program, "").join(); // so that the server is not cold
                Daemon detour = rig.relay(Detour.class, 100);
                seconds.put(
                        program,
                        secondsToConnect(rig, program, "remote 127.0.0.1 " + Detour.PORT)
                                .join());
                datagrams.put(program, (double) detour.count("datagram"));
            }
        }
        Table.compare("Start to tunnel with 100 ms of delay each way, s", seconds);
        Table.compare("Datagrams sent for that", datagrams);
    }

    /** Trials overlap, since they mostly wait, but no two programs start up at once. */
    @ParameterizedTest
    @ValueSource(ints = {20, 30})
    void throughLoss(int percent) throws IOException {
        Map<Program, Double> median = new EnumMap<>(Program.class);
        Map<Program, Double> connected = new EnumMap<>(Program.class);
        for (Program program : Program.values()) {
            try (Rig rig = new Rig(program, "duplicate-cn")) {
                rig.lab.dropOnWire("numgen random mod 100 lt " + percent);
                List<CompletableFuture<Double>> trials = new ArrayList<>();
                while (trials.size() < TRIALS) {
                    CompletableFuture<Double> trial = secondsToConnect(rig, program, "");
                    trials.add(trial);
                    Lab.holdsWithin(Duration.ofSeconds(1), trial::isDone);
                }
                List<Double> seconds =
                        trials.stream().map(CompletableFuture::join).toList();
                median.put(program, Table.median(seconds));
                connected.put(program, (double)
                        seconds.stream().filter(Double::isFinite).count());
            }
        }
        Table.compare("Start to tunnel through " + percent + " % loss, median s", median);
        Table.compare("Of " + TRIALS + " such trials, up within 60 s", connected);
    }

    @Test
    void afterTheServerIsKilledAndRestarted() throws IOException {
        Map<Program, Double> silence = new EnumMap<>(Program.class);
        for (Program program : Program.values()) {
            try (Rig rig = new Rig(program, "duplicate-cn")) {
                rig.client(program, "persist-tun").awaitReady();
                Daemon ping = rig.lab
                        .client()
                        .spawn("ping", "-i", "0.1", SERVER_IN_TUNNEL)
                        .awaitLog("time=", 20);
                rig.server.kill();
                long killed = System.nanoTime();
                rig.startServer();
                ping.awaitLog("time=", (int) ping.count("time=") + 1);
                silence.put(program, (System.nanoTime() - killed) / 1e9);
            }
        }
        Table.compare("Server killed and restarted, s without traffic", silence);
    }

    @Test
    void overAPathThatDropsLargePackets() throws IOException {
        Map<Program, Double> completed = new EnumMap<>(Program.class);
        for (Program program : Program.values()) {
            try (Rig rig = new Rig(program, "duplicate-cn")) {
                rig.lab.dropOnWire("ip length gt 1280");
                rig.client(program, "").awaitReady();
                rig.lab.server().listen(5201, "iperf3", "-s");
                String transfer = "timeout -k 1 20 iperf3 -n 50M -c " + SERVER_IN_TUNNEL;
                long began = System.nanoTime();
                boolean done = rig.lab
                                .client()
                                .attempt(transfer + "; " + transfer + " -R")
                                .status()
                        == 0;
                completed.put(program, done ? (System.nanoTime() - began) / 1e9 : Double.POSITIVE_INFINITY);
            }
        }
        Table.compare("50 MB each way where packets over 1280 bytes are dropped, s", completed);
    }
}
