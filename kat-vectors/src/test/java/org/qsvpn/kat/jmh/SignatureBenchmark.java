package org.qsvpn.kat.jmh;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

public class SignatureBenchmark extends ProviderBenchmark {
    @Param("ML-DSA-65")
    public String algorithm;

    private Signature engine;
    private long messages;
    private byte[] firstSignature;

    @Setup
    public void setUp() throws GeneralSecurityException {
        engine = Signature.getInstance(algorithm, prepare(algorithm));
        firstSignature = sign();
    }

    /** Each message is new, so that a deterministic signer's rejection loop is averaged too. */
    @Benchmark
    public byte[] sign() throws GeneralSecurityException {
        engine.initSign(pair.getPrivate());
        engine.update(message(messages++));
        return engine.sign();
    }

    @Benchmark
    public void verify() throws GeneralSecurityException {
        verifyWith(freshPublicKey());
    }

    @Benchmark
    public void verifyWithReusedKey() throws GeneralSecurityException {
        verifyWith(pair.getPublic());
    }

    private void verifyWith(PublicKey key) throws GeneralSecurityException {
        engine.initVerify(key);
        engine.update(message(0));
        if (!engine.verify(firstSignature)) {
            throw new SignatureException("the provider refused its own signature");
        }
    }

    private static byte[] message(long number) {
        return ByteBuffer.allocate(64).putLong(number).array();
    }
}
