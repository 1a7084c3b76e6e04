package org.qsvpn.lab.benchmark;

import static org.qsvpn.lab.Lab.SERVER_IN_TUNNEL;
import static org.qsvpn.lab.Program.OPENVPN;
import static org.qsvpn.lab.Program.QSVPN;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.qsvpn.lab.Daemon;
import org.qsvpn.lab.Program;

/** How fast packets cross a tunnel that is up. Like the other benchmarks, it runs only when named. */
class SpeedBenchmark {
    private static final int SECONDS = Integer.getInteger("seconds", 5);

    private record Flow(double up, double down, double serverMegabytes, double clientMegabytes) {}

    @Test
    void oneTcpFlow() throws IOException {
        Flow stock = flow(OPENVPN, OPENVPN);
        Flow ours = flow(QSVPN, QSVPN);
        report("both ends", ours, stock);
        report("server, with a stock client", flow(QSVPN, OPENVPN), stock);
        report("client, with a stock server", flow(OPENVPN, QSVPN), stock);
        Table.compare("Peak resident MB at full speed, server", ours.serverMegabytes(), stock.serverMegabytes());
        Table.compare("Peak resident MB at full speed, client", ours.clientMegabytes(), stock.clientMegabytes());
    }

    private static void report(String where, Flow ours, Flow stock) {
        Table.compare("TCP upload, Mbit/s; qsvpn as " + where, ours.up(), stock.up());
        Table.compare("TCP download, Mbit/s; qsvpn as " + where, ours.down(), stock.down());
    }

    private static Flow flow(Program server, Program client) throws IOException {
        try (Rig rig = new Rig(server, "")) {
            Daemon connected = rig.client(client, "").awaitReady();
            double up = megabits(rig.iperf("-O 3 -t " + SECONDS));
            double down = megabits(rig.iperf("-R -O 3 -t " + SECONDS));
            return new Flow(up, down, Rig.megabytes(rig.server, "VmHWM"), Rig.megabytes(connected, "VmHWM"));
        }
    }

    private static double megabits(JsonNode report) {
        return report.at("/sum_received/bits_per_second").asDouble() / 1e6;
    }

    /** iperf3's own socket overflows when datagrams come in batches, so it is tried with a larger buffer too. */
    @Test
    void smallDatagrams() throws IOException {
        Map<Program, Double> plain = new EnumMap<>(Program.class);
        Map<Program, Double> roomy = new EnumMap<>(Program.class);
        for (Program program : Program.values()) {
            try (Rig rig = new Rig(program, "")) {
                rig.client(program, "").awaitReady();
                datagramsPerSecond(rig, "-t 6");
                plain.put(program, datagramsPerSecond(rig, "-t " + SECONDS));
                long most = Long.parseLong(rig.lab
                        .client()
                        .run("sort -n /proc/sys/net/core/[rw]mem_max | head -n 1")
                        .strip());
                roomy.put(program, datagramsPerSecond(rig, "-t " + SECONDS + " -w " + Math.min(most, 2 << 20)));
            }
        }
        Table.compare("64-byte datagrams delivered a second", plain);
        Table.compare("The same, to a socket with a buffer of up to 2 MB", roomy);
    }

    private static double datagramsPerSecond(Rig rig, String options) throws IOException {
        return megabits(rig.iperf("-u -l 64 -b 0 " + options)) * 1e6 / (8 * 64);
    }

    @Test
    void idlePingAndJitter() throws IOException {
        Map<Program, Double> ping = new EnumMap<>(Program.class);
        Map<Program, Double> jitter = new EnumMap<>(Program.class);
        for (Program program : Program.values()) {
            try (Rig rig = new Rig(program, "")) {
                rig.client(program, "").awaitReady();
                rig.iperf("--bidir -t 3");
                rig.lab.client().run("ping -q -f -c 30000 " + SERVER_IN_TUNNEL);
                Rig.pause(2);
                ping.put(
                        program,
                        Table.median(Rig.roundTrips(rig.lab.client().run("ping -c 300 -i 0.02 " + SERVER_IN_TUNNEL))));
                // iperf3 reports a running mean of its last packets, so one run says little.
                List<Double> jitters = new ArrayList<>();
                while (jitters.size() < 9) {
                    JsonNode report = rig.iperf("-u --bidir -t 1");
                    jitters.add(Math.max(
                            report.at("/sum_received/jitter_ms").asDouble(),
                            report.at("/sum_received_bidir_reverse/jitter_ms").asDouble()));
                }
                jitter.put(program, Table.median(jitters));
            }
        }
        Table.compare("Idle ping, warm, median ms", ping);
        Table.compare("Jitter at 1 Mbit/s both ways, median ms", jitter);
    }
}
