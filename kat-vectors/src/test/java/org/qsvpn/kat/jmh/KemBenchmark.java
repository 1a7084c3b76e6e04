package org.qsvpn.kat.jmh;

import java.security.GeneralSecurityException;
import java.security.Provider;
import javax.crypto.KEM;
import javax.crypto.SecretKey;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

public class KemBenchmark extends ProviderBenchmark {
    @Param("ML-KEM-768")
    public String algorithm;

    private KEM kem;
    private KEM.Encapsulator sender;
    private KEM.Decapsulator receiver;
    private byte[] ciphertext;

    @Setup
    public void setUp() throws GeneralSecurityException {
        Provider chosen = prepare(algorithm);
        kem = KEM.getInstance(serviceName(), chosen);
        sender = kem.newEncapsulator(pair.getPublic());
        receiver = kem.newDecapsulator(pair.getPrivate());
        ciphertext = sender.encapsulate().encapsulation();
    }

    @Benchmark
    public KEM.Encapsulated encaps() throws GeneralSecurityException {
        return kem.newEncapsulator(freshPublicKey()).encapsulate();
    }

    @Benchmark
    public KEM.Encapsulated encapsWithReusedKey() {
        return sender.encapsulate();
    }

    @Benchmark
    public SecretKey decaps() throws GeneralSecurityException {
        return receiver.decapsulate(ciphertext);
    }
}
