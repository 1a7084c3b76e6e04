package org.qsvpn.kat.jmh;

import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Provider;
import java.security.Signature;
import java.util.concurrent.TimeUnit;
import javax.crypto.KEM;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.qsvpn.pqc.jca.PqcProvider;

/** A fresh JVM's first key generation and its first use of that key. Loading the provider is not counted. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
public abstract class FirstCallBenchmark {
    /** JDK, PQC, or the name of any provider on the class path. */
    @Param({"JDK", PqcProvider.NAME})
    public String provider;

    @Param({"ML-KEM-768", "ML-DSA-65"})
    public String algorithm;

    private Provider chosen;

    @Setup
    public void setUp() throws GeneralSecurityException {
        chosen = ProviderBenchmark.find(provider, algorithm);
    }

    @Benchmark
    public byte[] generateAndUse() throws GeneralSecurityException {
        KeyPair pair = KeyPairGenerator.getInstance(algorithm, chosen).generateKeyPair();
        if (chosen.getService("KEM", algorithm) != null) {
            return KEM.getInstance(algorithm, chosen)
                    .newEncapsulator(pair.getPublic())
                    .encapsulate()
                    .encapsulation();
        }
        Signature signer = Signature.getInstance(algorithm, chosen);
        signer.initSign(pair.getPrivate());
        return signer.sign();
    }

    @Fork(value = 10, jvmArgs = "--add-modules=jdk.incubator.vector")
    public static class WithVectorModule extends FirstCallBenchmark {}

    /** Naming any option keeps the launcher's from being inherited, and this one is the default. */
    @Fork(value = 10, jvmArgs = "-Xmixed")
    public static class WithoutVectorModule extends FirstCallBenchmark {}
}
