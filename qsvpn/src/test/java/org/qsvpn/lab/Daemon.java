package org.qsvpn.lab;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.qsvpn.testing.Processes;

/** A program that is running in a {@link Lab}, and its output so far. */
public final class Daemon {
    public static final String READY = "Initialization Sequence Completed";

    private final Lab lab;
    private final Process process;
    private final String logName;
    private final String command;

    Daemon(Lab lab, Process process, String logName, String command) {
        this.lab = lab;
        this.process = process;
        this.logName = logName;
        this.command = command;
    }

    public Process process() {
        return process;
    }

    public String log() {
        return lab.read(logName);
    }

    public long count(String text) {
        return Pattern.compile(text, Pattern.LITERAL).matcher(log()).results().count();
    }

    public Daemon awaitReady() {
        return awaitLog(READY, 1);
    }

    public Daemon awaitLog(String text) {
        return awaitLog(text, 1);
    }

    public Daemon awaitLog(String text, int times) {
        lab.await(times + " x '" + text + "' from " + this, () -> !process.isAlive() || count(text) >= times);
        if (count(text) < times) {
            throw lab.failure(this + " ended without saying '" + text + "'");
        }
        return this;
    }

    public Daemon signal(String name) {
        Processes.succeed(lab.folder(), "sh", "-c", "kill -s " + name + " " + process.pid());
        return this;
    }

    public int awaitExit() {
        lab.await("the end of " + this, () -> !process.isAlive());
        return process.exitValue();
    }

    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** A file of this process under /proc. */
    public Path proc(String name) {
        return Path.of("/proc", "" + process.pid(), name);
    }

    /** A number from its status file, such as VmRSS in kilobytes. */
    public long status(String field) {
        try {
            return Files.readAllLines(proc("status")).stream()
                    .filter(line -> line.startsWith(field + ":"))
                    .mapToLong(line -> Long.parseLong(line.split("\\s+", -1)[1]))
                    .findFirst()
                    .orElseThrow();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return command;
    }
}
