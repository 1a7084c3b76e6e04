package org.qsvpn.x509;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.qsvpn.x509.Fixtures.assertRefused;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.qsvpn.pqc.PrivateKeyForm;
import org.qsvpn.testing.Prerequisites;
import org.qsvpn.testing.Processes;
import org.qsvpn.x509.Fixtures.Party;
import org.qsvpn.x509.issue.CertificateBuilder;
import org.qsvpn.x509.issue.CrlBuilder;
import org.qsvpn.x509.issue.RequestBuilder;
import org.qsvpn.x509.keys.KeyType;
import org.qsvpn.x509.keys.PrivateKeyInfo;
import org.qsvpn.x509.path.PathValidator;
import org.qsvpn.x509.path.Purpose;

/** OpenSSL verifies what we issue, and we what it issues. */
class OpenSslIT {
    private static final String PASSWORD = "pass-word";

    @TempDir
    Path folder;

    private String openssl(String arguments) {
        List<String> command =
                new ArrayList<>(List.of(Prerequisites.peer("openssl").toString()));
        command.addAll(List.of(arguments.split(" +")));
        Processes.Result result = Processes.run(folder, command.toArray(String[]::new));
        assertEquals(0, result.status(), () -> arguments + "\n" + result);
        return result.out() + result.err();
    }

    private void write(String name, String text) throws IOException {
        Files.writeString(folder.resolve(name), text);
    }

    private PkiFile read(String name) throws Exception {
        return PkiFile.read(folder.resolve(name), PASSWORD.toCharArray());
    }

    @ParameterizedTest
    @CsvSource({
        "ML-DSA-87,ML-DSA-44",
        "SLH-DSA-SHA2-128f,ML-DSA-65",
        "P-384,Ed448",
        "Ed25519,P-521",
        "RSA-PSS,P-256",
        "RSA,ML-DSA-65"
    })
    void opensslVerifiesOurs(String caType, String leafType) throws Exception {
        Party ca = Fixtures.root(
                "Zoë's CA", KeyType.named(caType), builder -> builder.permit(GeneralName.dns("example.org")));
        PrivateKeyInfo key = KeyType.named(leafType).generate();
        Certificate leaf =
                ca.issue(CertificateBuilder.server(Name.of("CN=vpn,C=DE"), key.publicKey(), "vpn.example.org"));
        write("ca", ca.certificate().toPem());
        write("leaf", leaf.toPem());
        write("key", Fixtures.text(key.toPem()));
        write(
                "request",
                RequestBuilder.of(leaf.subject())
                        .alternativeName(GeneralName.ip("192.0.2.1"))
                        .sign(key)
                        .toPem());
        write("empty", CrlBuilder.create().sign(ca.certificate(), ca.key()).toPem());
        write(
                "listed",
                CrlBuilder.create()
                        .revoke(leaf, Instant.now(), Revocation.Reason.KEY_COMPROMISE)
                        .sign(ca.certificate(), ca.key())
                        .toPem());

        String verify =
                "verify -x509_strict -check_ss_sig -CAfile ca -purpose sslserver -verify_hostname vpn.example.org -crl_check -CRLfile ";
        assertEquals("leaf: OK\n", openssl(verify + "empty leaf"));
        String refusal = assertThrows(AssertionError.class, () -> openssl(verify + "listed leaf"))
                .getMessage();
        assertTrue(refusal.contains("certificate revoked"), refusal);
        String request = openssl("req -verify -text -noout -in request");
        assertTrue(request.contains("verify OK") && request.contains("IP Address:192.0.2.1"), request);
        assertEquals(key.publicKey().toPem(), openssl("pkey -pubout -in key"));
    }

    private void makeRoot(String newKey) throws IOException {
        write("config", """
                [req]
                distinguished_name = req
                [ca]
                default_ca = ca
                database = index
                default_md = default
                default_crl_days = 1
                """);
        openssl(
                "req -config config -x509 -noenc -keyout ca.key -out ca -subj /O=Example/CN=CA -addext basicConstraints=critical,CA:true -newkey "
                        + newKey);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"ML-DSA-65", "SLH-DSA-SHAKE-128f", "rsa:2048", "rsa-pss", "ec -pkeyopt group:P-256", "ed448"})
    void weVerifyOpenssls(String newKey) throws Exception {
        makeRoot(newKey);
        write("index", "");
        openssl(
                "req -config config -new -noenc -newkey ML-DSA-44 -keyout key -out request -subj /CN=vpn -addext subjectAltName=DNS:vpn.example.org");
        openssl("x509 -req -in request -CA ca -CAkey ca.key -copy_extensions copy -text -out leaf");
        openssl("ca -config config -cert ca -keyfile ca.key -gencrl -out empty");
        openssl("ca -config config -cert ca -keyfile ca.key -revoke leaf -crl_reason superseded");
        openssl("ca -config config -cert ca -keyfile ca.key -gencrl -out listed");

        assertEquals(read("ca").publicKey(), read("ca.key").publicKey());
        assertEquals(read("key").publicKey(), read("request").request().publicKey());
        PathValidator validator = PathValidator.trusting(read("ca").certificates());
        List<Certificate> chain = read("leaf").certificates();
        validator.withCrls(read("empty").crls()).validate(chain, Purpose.TLS_SERVER, Instant.now(), "vpn.example.org");
        assertRefused(
                "(superseded)",
                () -> validator.withCrls(read("listed").crls()).validate(chain, Purpose.ANY, Instant.now()));
    }

    @ParameterizedTest
    @CsvSource({
        "ML-DSA-44,pkey -aes128",
        "ML-DSA-44,pkcs8 -topk8 -outform DER",
        "ML-DSA-44,pkcs8 -topk8 -v2 des3 -v2prf hmacWithSHA1",
        "ML-DSA-44,pkcs8 -topk8 -v2 aes192 -v2prf hmacWithSHA512",
        "ed25519,pkcs8 -topk8 -v1 PBE-SHA1-3DES",
        "rsa:2048,rsa -traditional -des3",
        "ec -pkeyopt group:P-384,ec -aes256 -no_public",
        "ec -pkeyopt group:P-256,ec -aes128 -conv_form compressed"
    })
    void readsEncryptedKeys(String newKey, String conversion) throws Exception {
        makeRoot(newKey);
        openssl(conversion + " -in ca.key -out locked -passout pass:" + PASSWORD);
        assertEquals(read("ca").publicKey(), read("locked").privateKey().publicKey());
        assertRefused(
                "needs a password", () -> PkiFile.read(folder.resolve("locked")).privateKey());
        assertRefused("the password is wrong", () -> PkiFile.read(folder.resolve("locked"), new char[] {'x'}));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "-legacy",
                "-pbmac1_pbkdf2",
                "-macalg sha512 -keypbe aes-128-cbc",
                "-nomac",
                "-keypbe NONE -certpbe NONE"
            })
    void readsPkcs12(String options) throws Exception {
        makeRoot("ML-DSA-65");
        for (String password : List.of("", "pässwörd")) {
            write("password", password + "\n");
            openssl("pkcs12 -export -in ca -inkey ca.key -out p12 -passout file:password " + options);
            PkiFile file = PkiFile.read(folder.resolve("p12"), password.isEmpty() ? null : password.toCharArray());
            assertEquals(read("ca").certificates(), file.identity().chain());
            assertRefused("the password is wrong", () -> read("p12"));
        }
        assertRefused("needs a password", () -> PkiFile.read(folder.resolve("p12")));
    }

    @Test
    void readsPlainOldKeysAndPkcs7() throws Exception {
        makeRoot("rsa:2048");
        openssl("rsa -in ca.key -traditional -outform DER -out pkcs1");
        openssl("rsa -in ca.key -RSAPublicKey_out -out public");
        openssl("crl2pkcs7 -nocrl -certfile ca -out p7b");
        for (String name : List.of("pkcs1", "public", "p7b")) {
            assertEquals(read("ca").publicKey(), read(name).publicKey());
        }
        openssl("ecparam -name prime256v1 -genkey -out sec1");
        assertEquals(openssl("pkey -pubout -in sec1"), read("sec1").publicKey().toPem());
        openssl("pkcs8 -topk8 -scrypt -in sec1 -out scrypt -passout pass:" + PASSWORD);
        assertRefused("scrypt is not supported", () -> read("scrypt"));
    }

    @Test
    void opensslReadsEachFormAndOurEncryption() throws Exception {
        PrivateKeyInfo key = KeyType.named("ML-KEM-768").generate();
        for (PrivateKeyForm form : PrivateKeyForm.values()) {
            write("key", Fixtures.text(key.toPem(form)));
            assertEquals(key.publicKey().toPem(), openssl("pkey -pubout -in key"));
        }
        write("key", Fixtures.text(key.toEncryptedPem(PASSWORD.toCharArray())));
        assertEquals(key.publicKey().toPem(), openssl("pkey -pubout -in key -passin pass:" + PASSWORD));
    }
}
