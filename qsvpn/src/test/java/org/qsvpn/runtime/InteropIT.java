package org.qsvpn.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.qsvpn.lab.Lab.SERVER_IN_TUNNEL;
import static org.qsvpn.lab.Program.OPENVPN;
import static org.qsvpn.lab.Program.QSVPN;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.qsvpn.lab.Daemon;
import org.qsvpn.lab.InLab;
import org.qsvpn.lab.Lab;
import org.qsvpn.lab.Program;
import org.qsvpn.lab.Site;
import org.qsvpn.testing.Prerequisites;

/** What real sites use, against stock OpenVPN in both roles. */
class InteropIT extends InLab {
    private static final String ML_DSA = "ML-DSA-65";
    private static final String SERVER_6 = "fd00:8::1";

    /** Each row varies several independent things, to keep the labs few. */
    static Stream<Arguments> sites() {
        List<List<String>> rows = List.of(
                List.of(
                        "tls-auth, AES-128-GCM, RSA",
                        "rsa:2048",
                        "tls-auth ta.key 0; auth SHA256; data-ciphers AES-128-GCM",
                        "tls-auth ta.key 1; auth SHA256"),
                List.of(
                        "tls-crypt, ChaCha20, EC",
                        "ec -pkeyopt ec_paramgen_curve:P-256",
                        "tls-crypt ta.key; data-ciphers CHACHA20-POLY1305; topology subnet",
                        "tls-crypt ta.key"),
                List.of(
                        "tls-crypt-v2, AES-192-GCM, ML-DSA-87",
                        "ML-DSA-87",
                        "tls-crypt-v2 v2s.key; data-ciphers AES-192-GCM",
                        "tls-crypt-v2 v2c.key; data-ciphers AES-192-GCM"),
                List.of(
                        "TCP, tls-crypt-v2, Ed25519",
                        "ed25519",
                        "proto tcp-server; tls-crypt-v2 v2s.key; compress stub-v2",
                        "proto tcp-client; tls-crypt-v2 v2c.key; compress stub-v2"),
                List.of(
                        "IPv6 over UDP",
                        ML_DSA,
                        "proto udp6; compress stub",
                        "remote " + Lab.SERVER_ADDRESS_6 + "; compress stub"),
                List.of(
                        "IPv6 over TCP, ML-KEM-1024",
                        ML_DSA,
                        "proto tcp6-server; tls-groups MLKEM1024",
                        "remote " + Lab.SERVER_ADDRESS_6 + " 1194 tcp; tls-groups MLKEM1024"),
                List.of("TAP", ML_DSA, "dev tap", "dev tap"));
        return rows.stream()
                .flatMap(row -> Stream.of(Program.values())
                        .map(server -> Arguments.of(row.get(0), server, row.get(1), row.get(2), row.get(3))));
    }

    private static Program other(Program program) {
        return program == QSVPN ? OPENVPN : QSVPN;
    }

    @ParameterizedTest(name = "{0}, with {1} as the server")
    @MethodSource("sites")
    void carriesIpv4AndIpv6(String name, Program server, String keys, String serverSettings, String clientSettings) {
        Site site = new Site(lab, keys);
        lab.server()
                .run(
                        "%1$s --genkey secret ta.key; %1$s --genkey tls-crypt-v2-server v2s.key; %1$s --tls-crypt-v2 v2s.key --genkey tls-crypt-v2-client v2c.key"
                                .formatted(OPENVPN.path()));
        site.connect(server, serverSettings + "; server-ipv6 fd00:8::/64", other(server), clientSettings);
        site.assertCarries(SERVER_IN_TUNNEL);
        lab.await(
                "IPv6, once a TAP device's addresses are checked",
                () -> lab.client().reaches(SERVER_6));
        site.assertCarries(SERVER_6);
    }

    @Test
    void stockOpenVpnTakesOurKeysAndNoneIsOverwritten() {
        Site site = new Site(lab);
        lab.server()
                .run(
                        "%1$s --genkey tls-crypt-v2-server v2s.key; %1$s --tls-crypt-v2 v2s.key --genkey tls-crypt-v2-client v2c.key"
                                .formatted(QSVPN.path()));
        assertEquals("600\n", lab.server().run("stat -c %a v2c.key"));
        assertContains(
                lab.server().attempt(QSVPN.path() + " --genkey secret v2s.key").err(), "exists");
        site.connect(OPENVPN, "tls-crypt-v2 v2s.key", OPENVPN, "tls-crypt-v2 v2c.key");
    }

    @ParameterizedTest
    @EnumSource(Program.class)
    void logsInWithAPasswordAndNoCertificate(Program server) {
        Site site = new Site(lab);
        lab.script("verify", "#!/bin/sh\ncmp -s \"$1\" right.txt\n");
        lab.write("right.txt", "alice\npässword $HOME\n");
        lab.write("wrong.txt", "alice\nguess\n");
        site.server(
                server,
                "script-security 2",
                "auth-user-pass-verify ./verify via-file",
                "verify-client-cert none",
                "username-as-common-name",
                "auth-gen-token");
        List<String> lines = Site.clientLines();
        lines.removeIf(line -> line.startsWith("cert ") || line.startsWith("key "));

        lines.add("auth-user-pass wrong.txt");
        Daemon wrong = lab.client().start(other(server), lines).awaitLog("AUTH_FAILED");
        wrong.awaitExit();
        assertLacks(wrong.log(), Daemon.READY);

        lines.set(lines.size() - 1, "auth-user-pass right.txt");
        Daemon right = lab.client().start(other(server), lines).awaitReady();
        site.assertCarries(SERVER_IN_TUNNEL);
        assertLacks(right.log(), "$HOME");
    }

    /** Key ids run from 0 to 7 and then from 1 again, so nine handshakes go past the wrap. */
    @ParameterizedTest
    @EnumSource(Program.class)
    void losesNoPingWhileRekeyingPastTheKeyIdWrap(Program server) {
        String both = "reneg-sec 2; tls-crypt ta.key";
        Site site = new Site(lab);
        lab.server().run(OPENVPN.path() + " --genkey secret ta.key");
        Site.Pair pair = site.connect(server, both, other(server), both);
        Daemon stock = server == OPENVPN ? pair.server() : pair.client();
        Daemon ping = lab.client().spawn("ping", "-n", "-i", "0.02", SERVER_IN_TUNNEL);
        stock.awaitLog("Control Channel: TLSv1.3", 10);
        ping.kill();

        List<Integer> answered = Pattern.compile("icmp_seq=(\\d+) ttl")
                .matcher(ping.log())
                .results()
                .map(found -> Integer.valueOf(found.group(1)))
                .sorted()
                .toList();
        assertTrue(answered.size() > 300, ping.log());
        assertEquals(IntStream.rangeClosed(1, answered.size()).boxed().toList(), answered);
        assertEquals(1, pair.client().count(Daemon.READY));
    }

    @Test
    void connectsThroughAnHttpProxyThatWantsALogin() {
        Site site = new Site(lab);
        lab.write("proxy.conf", "Port 3128\nListen 192.0.2.1\nBasicAuth alice secret\n");
        lab.server().listen(3128, Prerequisites.program("tinyproxy").toString(), "-d", "-c", "proxy.conf");
        site.server(OPENVPN, "proto tcp-server", "local 127.0.0.1");
        String proxied = "remote 127.0.0.1 1194 tcp\nhttp-proxy 192.0.2.1 3128";
        site.client(QSVPN, proxied).awaitLog("http-proxy-user-pass").kill();
        lab.write("proxy.txt", "alice\nsecret\n");
        site.client(QSVPN, proxied, "http-proxy-user-pass proxy.txt").awaitReady();
        site.assertCarries(SERVER_IN_TUNNEL);
    }
}
