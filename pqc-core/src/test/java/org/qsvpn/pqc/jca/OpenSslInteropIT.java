package org.qsvpn.pqc.jca;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Provider;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.ArrayList;
import java.util.List;
import javax.crypto.KEM;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.qsvpn.pqc.PrivateKeyForm;
import org.qsvpn.pqc.SignatureOptions;
import org.qsvpn.testing.Prerequisites;
import org.qsvpn.testing.Processes;

/** Keys, ciphertexts and signatures cross both ways with OpenSSL. */
class OpenSslInteropIT {
    private static final Provider PQC = new PqcProvider();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"})
    void sharesSecrets(String name) throws Exception {
        KeyPair pair = exchangeKeys(name);
        KEM kem = KEM.getInstance(name, PQC);
        openssl("pkeyutl -encap -pubin -inkey public -out ciphertext -secret secret");
        assertArrayEquals(
                read("secret"),
                kem.newDecapsulator(pair.getPrivate())
                        .decapsulate(read("ciphertext"))
                        .getEncoded());

        KEM.Encapsulated sent = kem.newEncapsulator(pair.getPublic()).encapsulate();
        Files.write(folder.resolve("ciphertext"), sent.encapsulation());
        openssl("pkeyutl -decap -inkey private -in ciphertext -secret secret");
        assertArrayEquals(sent.key().getEncoded(), read("secret"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ML-DSA-44",
                "ML-DSA-65",
                "ML-DSA-87",
                "SLH-DSA-SHA2-128s",
                "SLH-DSA-SHA2-128f",
                "SLH-DSA-SHA2-192f",
                "SLH-DSA-SHA2-256f",
                "SLH-DSA-SHAKE-128f",
                "SLH-DSA-SHAKE-192f",
                "SLH-DSA-SHAKE-256f"
            })
    void verifiesSignaturesWithAContext(String name) throws Exception {
        KeyPair pair = exchangeKeys(name);
        Files.write(folder.resolve("message"), new byte[] {1, 2, 3});
        Signature engine = Signature.getInstance(name, PQC);
        engine.setParameter(SignatureOptions.DEFAULT.withContext("crossing".getBytes(US_ASCII)));
        openssl("pkeyutl -sign -inkey private -in message -out signature -pkeyopt context-string:crossing");
        assertTrue(PqcProviderTest.verify(engine, pair.getPublic(), read("signature")));

        Files.write(folder.resolve("signature"), PqcProviderTest.sign(engine, pair.getPrivate()));
        openssl("pkeyutl -verify -pubin -inkey public -in message -sigfile signature -pkeyopt context-string:crossing");
    }

    /** Has OpenSSL read a key of ours in every form, then returns one that OpenSSL made and left in the folder. */
    private KeyPair exchangeKeys(String name) throws Exception {
        KeyPair ours = KeyPairGenerator.getInstance(name, PQC).generateKeyPair();
        for (PrivateKeyForm form : PrivateKeyForm.values()) {
            Files.write(
                    folder.resolve("private"),
                    JcaKeys.toJca(JcaKeys.fromJca(ours.getPrivate()), form).getEncoded());
            openssl("pkey -in private -pubout -outform DER -out public");
            assertArrayEquals(ours.getPublic().getEncoded(), read("public"), form.name());
        }
        openssl("genpkey -algorithm " + name + " -outform DER -out private -outpubkey public");
        KeyFactory factory = KeyFactory.getInstance(name, PQC);
        KeyPair theirs = new KeyPair(
                factory.generatePublic(new X509EncodedKeySpec(read("public"))),
                factory.generatePrivate(new PKCS8EncodedKeySpec(read("private"))));
        assertEquals(
                JcaKeys.fromJca(theirs.getPublic()),
                JcaKeys.fromJca(theirs.getPrivate()).publicKey());
        assertArrayEquals(read("private"), theirs.getPrivate().getEncoded());
        return theirs;
    }

    private void openssl(String arguments) {
        List<String> command =
                new ArrayList<>(List.of(Prerequisites.peer("openssl").toString()));
        command.addAll(List.of(arguments.split(" ", -1)));
        Processes.succeed(folder, command.toArray(String[]::new));
    }

    private byte[] read(String name) throws IOException {
        return Files.readAllBytes(folder.resolve(name));
    }
}
