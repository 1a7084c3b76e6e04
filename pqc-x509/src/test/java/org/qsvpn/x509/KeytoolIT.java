package org.qsvpn.x509;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.qsvpn.testing.Processes;
import org.qsvpn.x509.Fixtures.Party;
import org.qsvpn.x509.issue.CertificateBuilder;
import org.qsvpn.x509.issue.CrlBuilder;
import org.qsvpn.x509.issue.RequestBuilder;

/** The JDK's keytool has a key certified by our CA, and we read the store that it keeps. */
class KeytoolIT {
    private static final String PASSWORD = "pass-word";

    @TempDir
    Path folder;

    private String keytool(String arguments) {
        List<String> command = new ArrayList<>(
                List.of(Processes.java().resolveSibling("keytool").toString()));
        command.addAll(List.of(("-J-XX:TieredStopAtLevel=1 -J-Duser.language=en " + arguments
                        + " -keystore store -storepass " + PASSWORD)
                .split(" ")));
        return Processes.succeed(folder, command.toArray(String[]::new));
    }

    @Test
    void keytoolReadsOursAndWeItsStore() throws Exception {
        Party ca = Fixtures.root("root");
        keytool("-genkeypair -keyalg ML-DSA-65 -dname CN=alice");
        CertificateRequest request =
                PkiFile.parse(keytool("-certreq").getBytes(US_ASCII)).request();
        Certificate issued = ca.issue(CertificateBuilder.client(request.subject(), request.publicKey()));
        Files.writeString(
                folder.resolve("chain"), issued.toPem() + ca.certificate().toPem());
        keytool("-importcert -noprompt -file chain");
        Identity stored =
                PkiFile.read(folder.resolve("store"), PASSWORD.toCharArray()).identity();
        assertEquals(List.of(issued, ca.certificate()), stored.chain());

        Files.writeString(
                folder.resolve("crl"),
                CrlBuilder.create()
                        .revoke(issued, Instant.now())
                        .sign(ca.certificate(), ca.key())
                        .toPem());
        assertTrue(keytool("-printcrl -file crl").contains("Revoked Certificates: 1"));
        Files.writeString(
                folder.resolve("request"),
                RequestBuilder.of(Name.of("CN=bob")).sign(ca.key()).toPem());
        Certificate theirs = PkiFile.parse(
                        keytool("-gencert -rfc -infile request").getBytes(US_ASCII))
                .certificate();
        theirs.verifySignature(issued.publicKey());
        assertEquals(ca.key().publicKey(), theirs.publicKey());
    }
}
