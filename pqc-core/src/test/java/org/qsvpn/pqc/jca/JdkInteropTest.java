package org.qsvpn.pqc.jca;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.qsvpn.pqc.jca.PqcProviderTest.sign;
import static org.qsvpn.pqc.jca.PqcProviderTest.verify;

import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.Security;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.List;
import javax.crypto.KEM;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.qsvpn.pqc.PrivateKeyForm;

/** Key objects, ciphertexts and signatures cross both ways with the JDK's own providers. */
class JdkInteropTest {
    private static final Provider PQC = new PqcProvider();

    @ParameterizedTest
    @ValueSource(strings = {"ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"})
    void everyMixOfProvidersSharesASecret(String name) throws Exception {
        List<Provider> both = List.of(PQC, Security.getProvider("SunJCE"));
        for (Provider maker : both) {
            KeyPair pair = KeyPairGenerator.getInstance(name, maker).generateKeyPair();
            for (Provider sender : both) {
                KEM.Encapsulated sent = KEM.getInstance(name, sender)
                        .newEncapsulator(pair.getPublic())
                        .encapsulate();
                for (Provider receiver : both) {
                    assertEquals(
                            sent.key(),
                            KEM.getInstance(name, receiver)
                                    .newDecapsulator(pair.getPrivate())
                                    .decapsulate(sent.encapsulation()));
                    assertArrayEquals(
                            pair.getPublic().getEncoded(),
                            KeyFactory.getInstance(name, receiver)
                                    .translateKey(pair.getPublic())
                                    .getEncoded());
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ML-DSA-44", "ML-DSA-65", "ML-DSA-87"})
    void everyMixOfProvidersVerifies(String name) throws Exception {
        List<Provider> both = List.of(PQC, Security.getProvider("SUN"));
        for (Provider maker : both) {
            KeyPair pair = KeyPairGenerator.getInstance(name, maker).generateKeyPair();
            for (Provider signer : both) {
                byte[] signature = sign(Signature.getInstance(name, signer), pair.getPrivate());
                for (Provider verifier : both) {
                    assertTrue(verify(Signature.getInstance(name, verifier), pair.getPublic(), signature));
                }
            }
        }
    }

    /** The JDK cannot read a seed, so wherever PQC stands the work must fall to it. */
    @ParameterizedTest
    @ValueSource(ints = {1, 100})
    void worksInAnyPosition(int position) throws Exception {
        KeyPair pair = KeyPairGenerator.getInstance("ML-DSA", new PqcProvider(PrivateKeyForm.SEED))
                .generateKeyPair();
        Security.insertProviderAt(PQC, position);
        try {
            PrivateKey key = KeyFactory.getInstance("ML-DSA")
                    .generatePrivate(new PKCS8EncodedKeySpec(pair.getPrivate().getEncoded()));
            assertTrue(verify(
                    Signature.getInstance("ML-DSA"), pair.getPublic(), sign(Signature.getInstance("ML-DSA"), key)));
            KeyPair classical = KeyPairGenerator.getInstance("EC").generateKeyPair();
            Signature ecdsa = Signature.getInstance("SHA256withECDSA");
            assertTrue(verify(ecdsa, classical.getPublic(), sign(ecdsa, classical.getPrivate())));
        } finally {
            Security.removeProvider(PqcProvider.NAME);
        }
    }
}
