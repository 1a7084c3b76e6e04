package org.qsvpn.lab.benchmark;

import static org.qsvpn.lab.Lab.SERVER_IN_TUNNEL;
import static org.qsvpn.lab.Program.OPENVPN;
import static org.qsvpn.lab.Program.QSVPN;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.qsvpn.lab.Daemon;
import org.qsvpn.lab.Program;

/**
 * How fast packets cross a tunnel that is up. All tunnels stand at once and take turns, so that a machine whose speed
 * drifts treats them alike. Like the other benchmarks, it runs only when named.
 */
class SpeedBenchmark {
    private static final int ROUNDS = Integer.getInteger("rounds", 5);

    private record Tunnel(Rig rig, Daemon client) implements AutoCloseable {
        static Tunnel between(Program server, Program client) {
            Rig rig = new Rig(server, "");
            return new Tunnel(rig, rig.client(client, "").awaitReady());
        }

        double megabits(String options) throws IOException {
            return rig.iperf(options).at("/sum_received/bits_per_second").asDouble() / 1e6;
        }

        String run(String command) {
            return rig.lab.client().run(command);
        }

        @Override
        public void close() throws IOException {
            rig.close();
        }
    }

    private interface Measure {
        double of(Tunnel tunnel) throws IOException;
    }

    /** Returns each tunnel's median. */
    private static List<Double> inTurns(int rounds, Measure measure, Tunnel... tunnels) throws IOException {
        List<List<Double>> figures =
                Stream.of(tunnels).<List<Double>>map(_ -> new ArrayList<>()).toList();
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < tunnels.length; i++) {
                figures.get(i).add(measure.of(tunnels[i]));
            }
        }
        return figures.stream().map(Table::median).toList();
    }

    private static void compare(String title, int rounds, Measure measure, Tunnel ours, Tunnel stock)
            throws IOException {
        List<Double> medians = inTurns(rounds, measure, ours, stock);
        Table.compare(title, medians.get(0), medians.get(1));
    }

    @Test
    void oneTcpFlow() throws IOException {
        try (Tunnel stock = Tunnel.between(OPENVPN, OPENVPN);
                Tunnel ours = Tunnel.between(QSVPN, QSVPN);
                Tunnel ourServer = Tunnel.between(QSVPN, OPENVPN);
                Tunnel ourClient = Tunnel.between(OPENVPN, QSVPN)) {
            compare("TCP upload in a tunnel's first 5 s, Mbit/s", 1, tunnel -> tunnel.megabits("-t 5"), ours, stock);
            inTurns(1, tunnel -> tunnel.megabits("--bidir -t 12"), ours, ourServer, ourClient);
            for (String way : List.of("upload", "download")) {
                String options = way.equals("upload") ? "-t 2" : "-R -t 2";
                List<Double> rates =
                        inTurns(ROUNDS, tunnel -> tunnel.megabits(options), stock, ours, ourServer, ourClient);
                Table.compare("TCP " + way + ", Mbit/s; qsvpn at both ends", rates.get(1), rates.get(0));
                Table.compare("The same with a stock client", rates.get(2), rates.get(0));
                Table.compare("The same with a stock server", rates.get(3), rates.get(0));
            }
            compare("Peak resident MB, server", 1, tunnel -> Rig.megabytes(tunnel.rig().server, "VmHWM"), ours, stock);
            compare("Peak resident MB, client", 1, tunnel -> Rig.megabytes(tunnel.client(), "VmHWM"), ours, stock);
        }
    }

    /** iperf3's own socket overflows when datagrams come in batches, so it is tried with a larger buffer too. */
    @Test
    void smallDatagrams() throws IOException {
        try (Tunnel stock = Tunnel.between(OPENVPN, OPENVPN);
                Tunnel ours = Tunnel.between(QSVPN, QSVPN)) {
            datagramsPerSecond(ours, "-t 12");
            long most = Long.parseLong(ours.run("sort -n /proc/sys/net/core/[rw]mem_max | head -n 1")
                    .strip());
            String roomy = "-t 2 -w " + Math.min(most, 2 << 20);
            compare(
                    "64-byte datagrams delivered a second",
                    ROUNDS,
                    tunnel -> datagramsPerSecond(tunnel, "-t 2"),
                    ours,
                    stock);
            compare(
                    "The same, to a socket with a buffer of up to 2 MB",
                    ROUNDS,
                    tunnel -> datagramsPerSecond(tunnel, roomy),
                    ours,
                    stock);
        }
    }

    private static double datagramsPerSecond(Tunnel tunnel, String options) throws IOException {
        return tunnel.megabits("-u -l 64 -b 0 " + options) * 1e6 / (8 * 64);
    }

    @Test
    void idlePingAndJitter() throws IOException {
        try (Tunnel stock = Tunnel.between(OPENVPN, OPENVPN);
                Tunnel ours = Tunnel.between(QSVPN, QSVPN)) {
            // A quiet tunnel takes branches that a busy one does not, so the JIT has to see both.
            for (int round = 0; round < 3; round++) {
                ours.megabits("--bidir -t 3");
                ours.run("ping -q -f -c 20000 " + SERVER_IN_TUNNEL);
                idlePing(ours);
                jitter(ours);
            }
            compare("Idle ping, warm, median ms", 3 * ROUNDS, SpeedBenchmark::idlePing, ours, stock);
            // iperf3 reports a running mean of its last packets, so one run says little.
            compare("Jitter at 1 Mbit/s both ways, median ms", 5 * ROUNDS, SpeedBenchmark::jitter, ours, stock);
        }
    }

    private static double idlePing(Tunnel tunnel) {
        return Table.median(Rig.roundTrips(tunnel.run("ping -c 40 -i 0.02 " + SERVER_IN_TUNNEL)));
    }

    private static double jitter(Tunnel tunnel) throws IOException {
        JsonNode report = tunnel.rig().iperf("-u --bidir -t 1");
        return Math.max(
                report.at("/sum_received/jitter_ms").asDouble(),
                report.at("/sum_received_bidir_reverse/jitter_ms").asDouble());
    }
}
