package org.qsvpn.kat.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.qsvpn.kat.cli.ChildJvm.Twin;
import org.qsvpn.kat.report.Report;
import org.qsvpn.kat.report.ReportPage;
import org.qsvpn.kat.report.TwinRun;
import org.qsvpn.kat.suite.Depth;
import org.qsvpn.kat.suite.KnownAnswers;
import org.qsvpn.kat.suite.Tally;
import org.qsvpn.pqc.catalog.Kernels;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
        name = "report",
        description =
                "Runs the known answers on both twins and the bytecode check, and writes report.html and report.json. Exits with 1 on any failure.",
        footer = {"%nExample:", "  kat report --vectors vectors --out report"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ReportCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(names = "--out", required = true, paramLabel = "DIR", description = "The folder for the report.")
    Path out;

    @Option(
            names = "--vectors",
            paramLabel = "DIR",
            defaultValue = "${env:KAT_VECTORS}",
            description = "The vector files (default: KAT_VECTORS). Without them, only the published digests run.")
    @Nullable
    Path vectors;

    @Option(names = "--full", description = "Add the slow cases: all 624 SLH-DSA signatures and the gigabyte hashes.")
    boolean full;

    @Option(names = "--quick", description = "Leave out whatever takes more than seconds.")
    boolean quick;

    @Option(names = "--twin", paramLabel = "scalar|vector", description = "Run only this twin.")
    List<Twin> twins = List.of(Twin.values());

    @Option(
            names = "--jvm-option",
            paramLabel = "OPTION",
            description = "Pass an option to the twins' JVMs, such as -XX:MaxVectorSize=16.")
    List<String> jvmOptions = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (full && quick) {
            throw new ParameterException(spec.commandLine(), "--full and --quick exclude each other");
        }
        if (vectors != null && !Files.isDirectory(vectors)) {
            throw new IOException(vectors + ": no such folder; kat fetch downloads the vector files");
        }
        Files.createDirectories(out);
        Depth depth = full ? Depth.FULL : quick ? Depth.QUICK : Depth.STANDARD;
        Report report = Report.of(runTwins(depth), vectors, depth);
        new ObjectMapper()
                .writerWithDefaultPrettyPrinter()
                .writeValue(out.resolve("report.json").toFile(), report);
        Files.writeString(out.resolve("report.html"), ReportPage.of(report));

        PrintWriter results = spec.commandLine().getOut();
        for (TwinRun run : report.twins()) {
            Tally total = run.total();
            results.println(run.twin() + " twin: " + total.passed() + " passed, " + total.failed() + " failed, "
                    + total.leftOut() + " left out");
        }
        if (vectors == null) {
            results.println("Only the published digests ran: give --vectors, or set KAT_VECTORS.");
        }
        report.problems().forEach(problem -> results.println("FAILED: " + problem));
        results.println("The report is " + out.resolve("report.html"));
        return report.problems().isEmpty() ? 0 : 1;
    }

    private List<TwinRun> runTwins(Depth depth) throws IOException, InterruptedException {
        List<String> options = new ArrayList<>(jvmOptions);
        options.add("-ea");
        List<ChildJvm> children = new ArrayList<>();
        try {
            for (Twin twin : twins) {
                List<String> arguments =
                        new ArrayList<>(List.of("known-answers", "--twin=" + twin, "--depth=" + depth));
                if (vectors != null) {
                    arguments.add("--vectors=" + vectors);
                }
                children.add(new ChildJvm(twin, options, arguments));
            }
            List<TwinRun> runs = new ArrayList<>();
            for (ChildJvm child : children) {
                runs.add(child.result(TwinRun.class));
            }
            return runs;
        } finally {
            for (ChildJvm child : children) {
                child.close();
            }
        }
    }

    /** The part that runs in a twin's JVM. */
    @Command(name = "known-answers", hidden = true)
    @SuppressWarnings("NullAway.Init") // picocli sets the fields.
    static final class OnThisJvm implements Callable<Integer> {
        @Option(names = "--twin", required = true)
        Twin twin;

        @Option(names = "--depth", required = true)
        Depth depth;

        @Option(names = "--vectors")
        @Nullable
        Path vectors;

        @Option(names = "--result", required = true)
        Path result;

        @Override
        public Integer call() throws IOException {
            String name = twin.name().toLowerCase(Locale.ROOT);
            try (Progress progress = new Progress()) {
                List<Tally> tallies =
                        KnownAnswers.run(vectors, depth, work -> progress.accept(name + " twin: " + work));
                new ObjectMapper().writeValue(result.toFile(), new TwinRun(name, Kernels.current(), tallies));
            }
            return 0;
        }
    }
}
