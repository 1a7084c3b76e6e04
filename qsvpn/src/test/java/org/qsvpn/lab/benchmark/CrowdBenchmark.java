package org.qsvpn.lab.benchmark;

import static org.qsvpn.lab.Lab.SERVER_IN_TUNNEL;
import static org.qsvpn.lab.Program.OPENVPN;
import static org.qsvpn.lab.Program.QSVPN;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.qsvpn.lab.Daemon;
import org.qsvpn.lab.Program;

/** A server with many clients, all of them stock OpenVPN. */
class CrowdBenchmark {
    private static final int CROWD = 200;

    /** The first wave meets a cold JVM; by the last, a server that has been up for a while. */
    private static final int WAVES = Integer.getInteger("waves", 45);

    /** OpenVPN has nothing to warm, and is slow to take a crowd back. */
    private static final int STOCK_WAVES = 2;

    private record Wave(double cpuPerHandshake, double worstPing) {}

    @Test
    void twoHundredJoinAtOnce() throws IOException {
        List<Wave> ours = waves(QSVPN, WAVES);
        List<Wave> stock = waves(OPENVPN, STOCK_WAVES);
        report("first wave", ours.getFirst(), stock.getFirst());
        report("wave " + WAVES, ours.getLast(), stock.getLast());
    }

    private static void report(String which, Wave ours, Wave stock) {
        Table.compare(
                "200 clients joining: server CPU ms a handshake, " + which,
                ours.cpuPerHandshake(),
                stock.cpuPerHandshake());
        Table.compare(
                "200 clients joining: another client's worst ping, ms, " + which, ours.worstPing(), stock.worstPing());
    }

    private static List<Wave> waves(Program server, int count) throws IOException {
        try (Rig rig = new Rig(server, "duplicate-cn")) {
            rig.client(OPENVPN, "").awaitReady();
            List<Wave> waves = new ArrayList<>();
            Daemon crowd = null;
            while (waves.size() < count) {
                Daemon ping = rig.lab
                        .client()
                        .spawn("ping", "-i", "0.02", SERVER_IN_TUNNEL)
                        .awaitLog("time=", 25);
                int before = Rig.roundTrips(ping.log()).size();
                double cpu = rig.serverCpuMilliseconds();
                if (crowd == null) {
                    crowd = rig.crowd(CROWD);
                } else {
                    rig.lab
                            .client()
                            .run("kill -s USR1 "
                                    + String.join(
                                            " ",
                                            crowd.process()
                                                    .children()
                                                    .map(child -> "" + child.pid())
                                                    .toList()));
                }
                crowd.awaitLog(Daemon.READY, CROWD * (waves.size() + 1));
                cpu = rig.serverCpuMilliseconds() - cpu;
                Rig.pause(1);
                ping.kill();
                waves.add(new Wave(
                        cpu / CROWD,
                        Rig.roundTrips(ping.log()).stream()
                                .skip(before)
                                .max(Double::compare)
                                .orElseThrow()));
            }
            System.out.println(server + " " + waves);
            return waves;
        }
    }

    /** The clients need about 8 GB. */
    @Test
    void twoThousandStayConnected() throws IOException {
        try (Rig rig = new Rig(QSVPN, "duplicate-cn\nkeepalive 60 600")) {
            rig.client(OPENVPN, "").awaitReady();
            for (int clients = CROWD; clients <= 10 * CROWD; clients += CROWD) {
                rig.crowd(CROWD).awaitLog(Daemon.READY, CROWD);
                if (clients == CROWD || clients == 10 * CROWD) {
                    Table.ours("Server CPU µs a packet, with " + clients + " clients", microsecondsPerPacket(rig));
                    Table.ours("Peak resident MB, with " + clients + " clients", Rig.megabytes(rig.server, "VmHWM"));
                }
            }
        }
    }

    private static double microsecondsPerPacket(Rig rig) throws IOException {
        String steady = "-u --bidir -l 1200 -b 200M -t 8";
        rig.iperf(steady);
        double cpu = rig.serverCpuMilliseconds();
        var report = rig.iperf(steady);
        long packets = report.at("/sum_sent/packets").asLong()
                + report.at("/sum_sent_bidir_reverse/packets").asLong();
        return 1000 * (rig.serverCpuMilliseconds() - cpu) / packets;
    }
}
