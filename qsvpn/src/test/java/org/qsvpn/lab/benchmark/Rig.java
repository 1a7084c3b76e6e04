package org.qsvpn.lab.benchmark;

import static org.qsvpn.lab.Lab.SERVER_IN_TUNNEL;
import static org.qsvpn.lab.Program.OPENVPN;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.qsvpn.lab.Daemon;
import org.qsvpn.lab.Lab;
import org.qsvpn.lab.Program;
import org.qsvpn.lab.Site;
import org.qsvpn.testing.Prerequisites;
import org.qsvpn.testing.Processes;

/** A lab with a server that is up, set as someone who wants speed would set OpenVPN. */
final class Rig implements AutoCloseable {
    private static final String TUNED =
            "tls-groups X25519MLKEM768\nsndbuf 4194304\nrcvbuf 4194304\ntxqueuelen 2000\nfast-io\n";
    private static final String ROOMY =
            "server 10.8.0.0 255.255.0.0\ntopology subnet\nmax-clients 16000\nconnect-freq-initial 100000 10\nkeepalive 10 30\n";

    final Lab lab = new Lab();
    final Site site = new Site(lab);
    private final Program serverProgram;
    private final String serverSettings;
    Daemon server;
    private boolean iperfListens;

    Rig(Program program, String settings) {
        serverProgram = program;
        serverSettings = TUNED + ROOMY + settings;
        startServer();
    }

    void startServer() {
        server = site.server(serverProgram, serverSettings);
    }

    Daemon client(Program program, String settings) {
        return site.client(program, TUNED + settings);
    }

    /**
     * Stock clients that connect and stay, with no device, and write to one log. They stand for other machines, and so
     * get only the processor time that is left over.
     */
    Daemon crowd(int size) {
        lab.write(
                "crowd.conf",
                String.join(
                        "\n",
                        Site.clientLines(
                                TUNED,
                                "dev null",
                                "ifconfig-noexec",
                                "route-nopull",
                                "verb 1",
                                "explicit-exit-notify",
                                "connect-retry 1 1")));
        return lab.client()
                .spawn(
                        "sh",
                        "-c",
                        "for i in $(seq %d); do nice -n 19 %s --config crowd.conf & done; wait"
                                .formatted(size, OPENVPN.path()));
    }

    /** Starts a program of this package on the client's host, and waits until it says "relaying". */
    Daemon relay(Class<?> program, int argument) {
        return lab.client()
                .spawn(
                        Processes.java().toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        program.getName(),
                        "" + argument)
                .awaitLog("relaying");
    }

    /** Returns the "end" part of iperf3's report. */
    JsonNode iperf(String options) throws IOException {
        if (!iperfListens) {
            lab.server().listen(5201, Prerequisites.program("iperf3").toString(), "-s");
            iperfListens = true;
        }
        return new ObjectMapper()
                .readTree(lab.client().run("sleep 0.2; iperf3 -J -c " + SERVER_IN_TUNNEL + " " + options))
                .get("end");
    }

    /** The round-trip times in the output of ping, in milliseconds. */
    static List<Double> roundTrips(String output) {
        return Pattern.compile("time=([\\d.]+) ms")
                .matcher(output)
                .results()
                .map(found -> Double.valueOf(found.group(1)))
                .toList();
    }

    double serverCpuMilliseconds() {
        return server.process().info().totalCpuDuration().orElseThrow().toNanos() / 1e6;
    }

    static double megabytes(Daemon daemon, String field) {
        return daemon.status(field) / 1024.0;
    }

    static void pause(int seconds) {
        Lab.holdsWithin(Duration.ofSeconds(seconds), () -> false);
    }

    @Override
    public void close() throws IOException {
        lab.close();
    }
}
