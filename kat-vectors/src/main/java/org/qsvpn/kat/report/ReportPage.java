package org.qsvpn.kat.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.qsvpn.kat.flow.FlowCheck;
import org.qsvpn.kat.flow.control.LeakyControl;
import org.qsvpn.kat.suite.Tally;

/** The report as one page that needs no other file. */
public final class ReportPage {
    private final Report report;
    private final Html html = new Html("pqc-core conformance report");

    private record Row(String twin, Tally tally) {}

    private ReportPage(Report report) {
        this.report = report;
    }

    /** Returns the page. */
    public static String of(Report report) {
        ReportPage page = new ReportPage(report);
        page.summary();
        page.knownAnswers();
        page.mandatoryChecks();
        page.bytecodeCheck();
        page.files();
        return page.html.finish();
    }

    private void summary() {
        html.verdict(
                report.problems().isEmpty(),
                report.problems().isEmpty() ? "Passed: every case that ran gave the known answer." : "Failed.");
        report.problems().forEach(problem -> html.element("p", problem));
        html.element(
                "p", "This is a self-test against published vectors. It is not an audit, nor a FIPS 140 validation.");
        html.table(
                List.of("JDK", "CPU", "Commit", "Time", "Depth"),
                List.of(report.machine()),
                machine -> List.of(
                        machine.jdk(),
                        machine.cpu(),
                        machine.commit(),
                        machine.time(),
                        report.depth().name().toLowerCase(Locale.ROOT)));
        html.table(
                List.of("Twin", "Run", "Passed", "Failed", "Left out", "Kernels"),
                report.twins(),
                run -> List.of(
                        run.twin(),
                        run.total().run(),
                        run.total().passed(),
                        run.total().failed(),
                        run.total().leftOut(),
                        String.join(
                                "; ",
                                run.kernels().stream()
                                        .map(choice -> choice.reason())
                                        .distinct()
                                        .toList())));
    }

    private void knownAnswers() {
        html.element("h2", "Known answers");
        Map<String, List<Row>> byFamily = new TreeMap<>();
        for (TwinRun run : report.twins()) {
            for (Tally tally : run.tallies()) {
                String family = tally.set().replaceAll("^(ML-KEM|ML-DSA|SLH-DSA|Falcon|SHA3|SHAKE).*", "$1");
                byFamily.computeIfAbsent(family, key -> new ArrayList<>()).add(new Row(run.twin(), tally));
            }
        }
        byFamily.forEach((family, rows) -> {
            rows.sort(Comparator.comparing((Row row) -> row.tally().set())
                    .thenComparing(row -> row.tally().mode())
                    .thenComparing(row -> row.tally().source()));
            Tally total =
                    new TwinRun(family, List.of(), rows.stream().map(Row::tally).toList()).total();
            String summary = family + ": " + total.passed() + " passed, " + total.failed() + " failed, "
                    + total.leftOut() + " left out";
            html.folded(
                    summary,
                    total.failed() > 0,
                    () -> html.table(
                            List.of("Set", "Mode", "Source", "Twin", "Run", "Passed", "Left out", "Notes"),
                            rows,
                            row -> List.of(
                                    row.tally().set(),
                                    row.tally().mode(),
                                    row.tally().source(),
                                    row.twin(),
                                    row.tally().run(),
                                    row.tally().passed(),
                                    row.tally().leftOut(),
                                    String.join("; ", row.tally().notes()))));
        });
    }

    private void mandatoryChecks() {
        html.element("h2", "Mandatory checks");
        html.table(
                List.of("Rule", "Made by", "Test that fails without it"),
                report.mandatoryChecks(),
                check -> List.of(check.rule(), check.code(), check.test()));
    }

    private void bytecodeCheck() {
        FlowCheck flow = report.bytecodeCheck();
        html.element("h2", "Bytecode check")
                .element(
                        "p",
                        "From " + flow.entryPoints() + " entry points, secrets reach "
                                + flow.methodsReached().size()
                                + " methods. Places where one steers a branch, an index or a division: "
                                + flow.violations().size()
                                + ". In the leaky control, the check finds " + report.controlLeaksFound() + " of "
                                + LeakyControl.EXPECTED.size()
                                + " leaks. The deliberate exceptions follow: RESULT makes a method's result public, and BODY leaves its body unchecked.");
        html.table(
                List.of("Method", "Scope", "Reason"),
                flow.exceptions(),
                excepted -> List.of(excepted.method(), excepted.scope(), excepted.reason()));
        html.folded(
                "Methods that secrets reach", false, () -> html.element("p", String.join(", ", flow.methodsReached())));
    }

    private void files() {
        html.element("h2", "Vector files");
        html.table(
                List.of("File", "Origin", "Credit", "SHA-256, uncompressed", "As pinned"),
                report.files(),
                file -> List.of(
                        file.pinned().name(),
                        file.pinned().repository() + " " + file.pinned().commit() + " "
                                + file.pinned().path(),
                        file.pinned().credit(),
                        file.found(),
                        file.intact() ? "yes" : "NO"));
    }
}
