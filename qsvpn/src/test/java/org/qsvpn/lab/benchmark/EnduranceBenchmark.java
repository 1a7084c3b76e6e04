package org.qsvpn.lab.benchmark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.qsvpn.lab.Lab.SERVER_IN_TUNNEL;
import static org.qsvpn.lab.Program.OPENVPN;
import static org.qsvpn.lab.Program.QSVPN;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.qsvpn.lab.Daemon;
import org.qsvpn.testing.Processes;

/** Whether anything grows or breaks with time or abuse. */
class EnduranceBenchmark {
    private static final int MINUTES = Integer.getInteger("minutes", 30);

    private static final int STEPS_A_REPORT = 15;

    /** The first million also grows the heap and compiled code to their working size; the second shows any leak. */
    @Test
    void millionsOfRandomAndReplayedDatagrams() throws IOException {
        try (Rig rig = new Rig(QSVPN, "")) {
            List<String> states = new ArrayList<>();
            long lines = rig.server.log().lines().count();
            for (int million = 0; million < 3; million++) {
                Files.deleteIfExists(rig.lab.folder().resolve("go"));
                Daemon pest = rig.relay(Pest.class, 1_000_000);
                Daemon victim =
                        rig.client(OPENVPN, "remote 127.0.0.1 " + Pest.PORT).awaitReady();
                rig.site.assertCarries(SERVER_IN_TUNNEL);
                victim.kill();
                rig.lab.write("go", "");
                assertEquals(0, pest.awaitExit());
                states.add(state(rig.server));
            }
            Table.ours("After 1, 2 and 3 million junk datagrams: MB, threads, descriptors", states);
            Table.ours("Log lines in that time", rig.server.log().lines().count() - lines);
            long began = System.nanoTime();
            rig.client(OPENVPN, "").awaitReady();
            Table.ours("A stock client then starts and connects in, ms", (System.nanoTime() - began) / 1e6);
        }
    }

    /** Downloads and compares a file over and over, with new keys every 5 s and a new session every 20 s. */
    @Test
    void trafficRekeysAndReconnects() throws IOException {
        try (Rig rig = new Rig(QSVPN, "reneg-sec 5\nuser nobody")) {
            Daemon client = rig.client(QSVPN, "persist-tun\nuser nobody\nexplicit-exit-notify")
                    .awaitReady();
            rig.lab.server().run("mkdir www; head -c 10000000 /dev/urandom >www/file");
            rig.lab
                    .server()
                    .listen(
                            80,
                            Processes.java().resolveSibling("jwebserver").toString(),
                            "-o",
                            "none",
                            "-b",
                            SERVER_IN_TUNNEL,
                            "-p",
                            "80",
                            "-d",
                            rig.lab.folder() + "/www");
            String download = "curl -s --noproxy '*' --speed-time 20 --speed-limit 1 --limit-rate "
                    + System.getProperty("rate", "50M") + " -o got http://" + SERVER_IN_TUNNEL + "/file";
            Daemon downloads = rig.lab
                    .client()
                    .spawn(
                            "sh",
                            "-c",
                            "for i in $(seq 100000); do if " + download
                                    + "; then cmp -s got www/file && echo intact || echo corrupt; else echo cut; sleep 1; fi; done");
            List<String> serverStates = new ArrayList<>();
            List<String> clientStates = new ArrayList<>();
            for (int step = 1; step <= 3 * MINUTES; step++) {
                client.signal("USR1");
                Rig.pause(20);
                if (step % STEPS_A_REPORT == 0) {
                    serverStates.add(state(rig.server));
                    clientStates.add(state(client));
                }
            }
            Table.ours(
                    MINUTES + " minutes: 10 MB downloads intact, corrupt, cut short",
                    List.of(downloads.count("intact"), downloads.count("corrupt"), downloads.count("cut")));
            Table.ours("Server every 5 minutes: MB, threads, descriptors", serverStates);
            Table.ours("Client every 5 minutes: MB, threads, descriptors", clientStates);
            assertEquals(0, downloads.count("corrupt"));
            assertNotEquals(0, downloads.count("intact"));
        }
    }

    private static String state(Daemon daemon) {
        return Math.round(Rig.megabytes(daemon, "VmRSS")) + " / " + daemon.status("Threads") + " / "
                + daemon.proc("fd").toFile().list().length;
    }
}
