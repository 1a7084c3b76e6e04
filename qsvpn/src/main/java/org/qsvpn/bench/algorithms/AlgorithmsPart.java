package org.qsvpn.bench.algorithms;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.qsvpn.bench.Child;
import org.qsvpn.bench.Filter;
import org.qsvpn.bench.Part;
import org.qsvpn.bench.Plan;
import org.qsvpn.bench.Progress;
import org.qsvpn.bench.table.Recorder;
import org.qsvpn.bench.table.Sheet;

/** {@code bench algorithms}: starts a JVM for each twin. In a quick run they work side by side, a core each. */
public final class AlgorithmsPart implements Part {
    private static final int OPERATIONS = 3;
    private static final Duration PATIENCE = Duration.ofHours(6);

    private final Plan plan;
    private final List<Subject> subjects;
    private final List<Subject> withTwins;

    public AlgorithmsPart(Plan plan) {
        this.plan = plan;
        subjects = Subject.all().stream().filter(this::isChosen).toList();
        withTwins = subjects.stream().filter(subject -> subject.level() > 0).toList();
    }

    /** Naming only KEMs leaves out the signatures, and the other way round. */
    private boolean isChosen(Subject subject) {
        Filter own = subject.kind().equals(Subject.KEM) ? plan.kems() : plan.signatures();
        return own.isGiven() ? own.allows(subject.name()) : !plan.isFiltered();
    }

    @Override
    public Sheet sheet() {
        return Sheet.ALGORITHMS;
    }

    @Override
    public double expectedSeconds() {
        return (subjects.size() + withTwins.size()) * OPERATIONS * secondsPerOperation();
    }

    private double secondsPerOperation() {
        return plan.quick() ? 0.2 : 2;
    }

    @Override
    public void run(Recorder recorder, Progress progress) throws IOException, InterruptedException {
        if (subjects.isEmpty()) {
            throw new IOException("the filters name only TLS groups and certificate keys");
        }
        try (Child scalar = start(TwinProcess.SCALAR, subjects, recorder, progress)) {
            if (!plan.quick() || Runtime.getRuntime().availableProcessors() < 2) {
                scalar.awaitSuccess(PATIENCE);
            }
            if (!withTwins.isEmpty()) {
                try (Child vector = start(TwinProcess.VECTOR, withTwins, recorder, progress)) {
                    vector.awaitSuccess(PATIENCE);
                }
            }
            scalar.awaitSuccess(PATIENCE);
        }
    }

    private Child start(String twin, List<Subject> chosen, Recorder recorder, Progress progress) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-Xms32m",
                "-Xmn16m",
                "--enable-native-access=ALL-UNNAMED",
                twin.equals(TwinProcess.VECTOR)
                        ? "--add-modules=jdk.incubator.vector"
                        : "-Dorg.qsvpn.pqc.kernels=scalar",
                "-cp",
                System.getProperty("java.class.path"),
                TwinProcess.class.getName()));
        command.addAll(TwinProcess.arguments(recorder, twin, plan.quick(), chosen));
        return new Child(command, line -> {
            if (line.startsWith(TwinProcess.DONE)) {
                progress.advance(secondsPerOperation(), line.substring(TwinProcess.DONE.length()));
            }
        });
    }
}
