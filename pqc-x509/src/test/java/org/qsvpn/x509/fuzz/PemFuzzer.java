package org.qsvpn.x509.fuzz;

import org.qsvpn.x509.PkiFile;

/** The reader of whole files: PEM, and the containers that it or DER may hold. */
public final class PemFuzzer {
    static final String PASSWORD = "fuzz";

    private PemFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Attempt.run(() -> {
            try (PkiFile file = PkiFile.parse(input, input.length % 4 == 0 ? null : PASSWORD.toCharArray())) {
                Attempt.run(file::certificates);
                Attempt.run(file::crls);
                Attempt.run(file::request);
                Attempt.run(file::publicKey);
                Attempt.run(() -> file.identity().close());
            }
        });
    }
}
