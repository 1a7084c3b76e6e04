package org.qsvpn.kat.cli;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.qsvpn.kat.files.Fetcher;
import org.qsvpn.kat.files.PinnedFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "fetch",
        description =
                "Downloads the pinned vector files from their upstreams, and keeps each only if its SHA-256 is right.",
        footer = {"%nExample:", "  kat fetch --dir vectors && export KAT_VECTORS=$PWD/vectors"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class FetchCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(
            names = "--dir",
            paramLabel = "DIR",
            defaultValue = "${env:KAT_VECTORS:-vectors}",
            description = "Where to put them (default: KAT_VECTORS, or else ./vectors).")
    Path folder;

    @Option(
            names = "--server",
            paramLabel = "URL",
            defaultValue = "https://raw.githubusercontent.com",
            description = "Serves URL/REPOSITORY/COMMIT/PATH (default: ${DEFAULT-VALUE}).")
    URI server;

    @Override
    public Integer call() throws IOException {
        Fetcher fetcher = new Fetcher(server, folder);
        for (PinnedFile file : PinnedFile.manifest()) {
            spec.commandLine().getOut().println(file.name() + (fetcher.fetch(file) ? ": fetched" : ": already there"));
        }
        return 0;
    }
}
