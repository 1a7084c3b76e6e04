package org.qsvpn.kat.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Where, when and on which code the evidence was gathered. */
public record Machine(String jdk, String cpu, String commit, String time) {
    private static final String UNKNOWN = "unknown";

    static Machine current() {
        return new Machine(
                System.getProperty("java.vendor") + " " + Runtime.version(),
                cpuModel() + " (" + System.getProperty("os.arch") + ")",
                currentCommit(),
                Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    }

    private static String cpuModel() {
        try {
            return Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
                    .filter(line -> line.startsWith("model name"))
                    .map(line -> line.substring(line.indexOf(':') + 1).strip())
                    .findFirst()
                    .orElse(UNKNOWN);
        } catch (IOException e) {
            return UNKNOWN;
        }
    }

    private static String currentCommit() {
        String checkout = System.getProperty("kat.checkout", ".");
        try {
            Process git = new ProcessBuilder(
                            "git", "-C", checkout, "describe", "--always", "--abbrev=40", "--dirty= with changes")
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try (InputStream out = git.getInputStream()) {
                String commit = new String(out.readAllBytes(), UTF_8).strip();
                return commit.isEmpty() ? UNKNOWN : commit;
            }
        } catch (IOException e) {
            return UNKNOWN;
        }
    }
}
