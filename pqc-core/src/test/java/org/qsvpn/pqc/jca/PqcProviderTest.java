package org.qsvpn.pqc.jca;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.InvalidParameterException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.NamedParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import java.util.List;
import java.util.ServiceLoader;
import javax.crypto.DecapsulateException;
import javax.crypto.KEM;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.qsvpn.pqc.PreHash;
import org.qsvpn.pqc.PrivateKeyForm;
import org.qsvpn.pqc.SignatureOptions;
import org.qsvpn.pqc.SigningKey;
import org.qsvpn.pqc.internal.table.AlgorithmTable;
import org.qsvpn.pqc.internal.table.AlgorithmTable.Row;
import org.qsvpn.testing.SeededRandom;

class PqcProviderTest {
    private static final Provider PQC = new PqcProvider();
    private static final byte[] MESSAGE = {1, 2, 3};

    static List<Row> rows() {
        return AlgorithmTable.rows();
    }

    @Test
    void isFoundByTheServiceLoader() {
        assertTrue(ServiceLoader.load(Provider.class).stream()
                .anyMatch(found -> found.get().getName().equals("PQC")));
    }

    @ParameterizedTest
    @MethodSource("rows")
    void answersToTheSetItsFamilyAndItsOid(Row row) throws Exception {
        KeyPair pair = generate(row.name());
        assertEquals(row.family().standardName(), pair.getPublic().getAlgorithm());
        assertEquals(row.name(), ((NamedParameterSpec) pair.getPrivate().getParams()).getName());
        for (String name : List.of(row.name(), row.family().standardName(), row.oid(), "OID." + row.oid())) {
            assertNotNull(PQC.getService("KeyPairGenerator", name));
            PublicKey read = KeyFactory.getInstance(name, PQC)
                    .generatePublic(new X509EncodedKeySpec(pair.getPublic().getEncoded()));
            assertEquals(pair.getPublic(), read);
            if (row.family().isKem()) {
                KEM kem = KEM.getInstance(name, PQC);
                KEM.Encapsulated sent = kem.newEncapsulator(read).encapsulate();
                assertEquals(sent.key(), kem.newDecapsulator(pair.getPrivate()).decapsulate(sent.encapsulation()));
            } else {
                assertFalse(verify(Signature.getInstance(name, PQC), read, new byte[0]));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ML-DSA-44", "SLH-DSA-SHA2-128f", "Falcon-512", "Falcon-padded-512"})
    void givesFalseForAMalformedSignatureAndStaysUsable(String name) throws Exception {
        KeyPair pair = generate(name);
        Signature engine = Signature.getInstance(name, PQC);
        byte[] signature = sign(engine, pair.getPrivate());
        engine.initVerify(pair.getPublic());
        for (byte[] wrong : List.of(
                new byte[0], new byte[1], new byte[signature.length], Arrays.copyOf(signature, signature.length + 1))) {
            engine.update(MESSAGE);
            assertFalse(engine.verify(wrong));
            engine.update(MESSAGE[0]);
            engine.update(MESSAGE, 1, 2);
            assertTrue(engine.verify(signature));
        }
    }

    @Test
    void dropsTheOldKeyAndMessageAtEachInit() throws Exception {
        KeyPair first = generate("ML-DSA-44");
        KeyPair second = generate("ML-DSA-44");
        Signature engine = Signature.getInstance("ML-DSA-44", PQC);
        engine.initSign(first.getPrivate());
        engine.update(new byte[9]);
        byte[] signature = sign(engine, second.getPrivate());
        assertFalse(verify(engine, first.getPublic(), signature));
        assertTrue(verify(engine, second.getPublic(), signature));

        engine.initSign(first.getPrivate());
        assertThrows(
                InvalidKeyException.class,
                () -> engine.initSign(generate("ML-DSA-65").getPrivate()));
        assertThrows(SignatureException.class, engine::sign);
    }

    @Test
    void refusesAKeyOfAnotherSetOrFamily() throws Exception {
        KeyPair pair = generate("ML-KEM-512");
        KeyFactory factory = KeyFactory.getInstance("ML-KEM-768", PQC);
        assertThrows(
                InvalidKeySpecException.class,
                () -> factory.generatePublic(
                        new X509EncodedKeySpec(pair.getPublic().getEncoded())));
        assertThrows(
                InvalidKeySpecException.class,
                () -> factory.generatePrivate(
                        new PKCS8EncodedKeySpec(pair.getPrivate().getEncoded())));
        assertThrows(InvalidKeyException.class, () -> factory.translateKey(pair.getPrivate()));
        assertThrows(
                InvalidKeyException.class,
                () -> KEM.getInstance("ML-KEM-768", PQC).newEncapsulator(pair.getPublic()));
        assertThrows(
                InvalidKeyException.class,
                () -> Signature.getInstance("ML-DSA", PQC).initVerify(pair.getPublic()));
        PublicKey classical =
                KeyPairGenerator.getInstance("Ed25519").generateKeyPair().getPublic();
        assertThrows(
                InvalidKeyException.class,
                () -> Signature.getInstance("ML-DSA", PQC).initVerify(classical));
    }

    @Test
    void choosesTheSetAndTheGeneratorByParameters() throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("ML-DSA", PQC);
        generator.initialize(NamedParameterSpec.ML_DSA_87, new SeededRandom(1));
        KeyPair pair = generator.generateKeyPair();
        assertEquals("ML-DSA-87 public key", pair.getPublic().toString());
        generator.initialize(-1, new SeededRandom(1));
        assertEquals(pair.getPrivate(), generator.generateKeyPair().getPrivate());
        assertNotEquals(pair.getPrivate(), generator.generateKeyPair().getPrivate());

        assertThrows(InvalidParameterException.class, () -> generator.initialize(2048));
        assertThrows(
                InvalidAlgorithmParameterException.class, () -> generator.initialize(NamedParameterSpec.ML_KEM_512));
        Exception obsolete = assertThrows(
                InvalidAlgorithmParameterException.class,
                () -> generator.initialize(new NamedParameterSpec("dilithium3")));
        assertTrue(obsolete.getMessage().contains("ML-DSA-65"));
    }

    @Test
    void takesSignatureOptionsAsParameters() throws Exception {
        KeyPair pair = generate("ML-DSA-44");
        SignatureOptions options = SignatureOptions.DEFAULT
                .withContext(MESSAGE)
                .withPreHash(PreHash.SHA2_512)
                .withoutRandom();
        Signature engine = Signature.getInstance("ML-DSA", PQC);
        engine.setParameter(options);
        byte[] signature = sign(engine, pair.getPrivate());
        assertArrayEquals(((SigningKey) JcaKeys.fromJca(pair.getPrivate())).sign(MESSAGE, options), signature);
        assertTrue(verify(engine, pair.getPublic(), signature));
        engine.setParameter(SignatureOptions.DEFAULT);
        assertFalse(verify(engine, pair.getPublic(), signature));
        engine.update(MESSAGE);
        assertThrows(InvalidAlgorithmParameterException.class, () -> engine.setParameter(options));
    }

    @ParameterizedTest
    @CsvSource({"SEED, 54", "EXPANDED, 2588", "BOTH, 2626"})
    void encodesInTheChosenFormAndKeepsItWhenRead(PrivateKeyForm form, int length) throws Exception {
        byte[] encoded = KeyPairGenerator.getInstance("ML-DSA-44", new PqcProvider(form))
                .generateKeyPair()
                .getPrivate()
                .getEncoded();
        assertEquals(length, encoded.length);
        KeyFactory factory = KeyFactory.getInstance("ML-DSA", PQC);
        PrivateKey read = factory.generatePrivate(new PKCS8EncodedKeySpec(encoded));
        assertArrayEquals(
                encoded, factory.getKeySpec(read, PKCS8EncodedKeySpec.class).getEncoded());
        assertEquals(
                2588,
                JcaKeys.toJca(JcaKeys.fromJca(read), PrivateKeyForm.EXPANDED).getEncoded().length);
    }

    @Test
    void slicesTheSecretAndRefusesAShortCiphertext() throws Exception {
        KeyPair pair = generate("ML-KEM-768");
        KEM kem = KEM.getInstance("ML-KEM", PQC);
        KEM.Encapsulated sent = kem.newEncapsulator(pair.getPublic()).encapsulate(8, 24, "AES");
        KEM.Decapsulator receiver = kem.newDecapsulator(pair.getPrivate());
        assertThrows(DecapsulateException.class, () -> receiver.decapsulate(new byte[1087]));
        assertThrows(IndexOutOfBoundsException.class, () -> receiver.decapsulate(sent.encapsulation(), 0, 33, "AES"));
        assertEquals("AES", sent.key().getAlgorithm());
        assertArrayEquals(
                Arrays.copyOfRange(receiver.decapsulate(sent.encapsulation()).getEncoded(), 8, 24),
                sent.key().getEncoded());
    }

    @Test
    void serializesKeysWithNoProviderInstalled() throws Exception {
        KeyPair pair = generate("ML-KEM-512");
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(pair);
        }
        KeyPair read = (KeyPair) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        assertEquals(pair.getPublic(), read.getPublic());
        assertEquals(pair.getPrivate(), read.getPrivate());
    }

    @Test
    void refusesADestroyedKey() throws Exception {
        PrivateKey key = generate("ML-DSA-44").getPrivate();
        Signature engine = Signature.getInstance("ML-DSA", PQC);
        engine.initSign(key);
        key.destroy();
        assertThrows(SignatureException.class, engine::sign);
        assertThrows(InvalidKeyException.class, () -> engine.initSign(key));
    }

    private static KeyPair generate(String name) throws Exception {
        return KeyPairGenerator.getInstance(name, PQC).generateKeyPair();
    }

    static byte[] sign(Signature engine, PrivateKey key) throws Exception {
        engine.initSign(key);
        engine.update(MESSAGE);
        return engine.sign();
    }

    static boolean verify(Signature engine, PublicKey key, byte[] signature) throws Exception {
        engine.initVerify(key);
        engine.update(MESSAGE);
        return engine.verify(signature);
    }
}
