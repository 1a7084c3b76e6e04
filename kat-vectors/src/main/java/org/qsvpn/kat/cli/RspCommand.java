package org.qsvpn.kat.cli;

import java.io.PrintWriter;
import java.security.GeneralSecurityException;
import java.security.NoSuchAlgorithmException;
import java.util.concurrent.Callable;
import org.qsvpn.kat.rsp.KatText;
import org.qsvpn.pqc.Algorithm;
import org.qsvpn.pqc.catalog.Algorithms;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "rsp",
        description =
                "Prints the 100 records of an algorithm's NIST KAT file, as the text whose digest liboqs publishes.",
        footer = {"%nExample:", "  kat rsp ML-KEM-768 | sha256sum"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RspCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "ALGORITHM", description = "A parameter set, such as ML-DSA-65 or Falcon-padded-512.")
    String algorithm;

    @Override
    public Integer call() throws GeneralSecurityException {
        PrintWriter out = spec.commandLine().getOut();
        out.print(KatText.join(KatText.records(find(algorithm), KatText.RECORDS)));
        out.flush();
        return 0;
    }

    private static Algorithm find(String name) throws NoSuchAlgorithmException {
        try {
            return Algorithms.named(name);
        } catch (IllegalArgumentException unknown) {
            throw new NoSuchAlgorithmException(unknown.getMessage(), unknown);
        }
    }
}
