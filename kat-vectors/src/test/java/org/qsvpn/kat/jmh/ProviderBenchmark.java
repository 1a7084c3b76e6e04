package org.qsvpn.kat.jmh;

import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.NoSuchProviderException;
import java.security.Provider;
import java.security.PublicKey;
import java.security.Security;
import java.security.spec.NamedParameterSpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.ServiceLoader;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.qsvpn.pqc.catalog.Kernels;
import org.qsvpn.pqc.jca.PqcProvider;

/** What the benchmarks of JCA providers share. Every provider does the same work through the same calls. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
public abstract class ProviderBenchmark {
    /** JDK, PQC, or the name of any provider on the class path. */
    @Param({"JDK", PqcProvider.NAME})
    public String provider;

    KeyPair pair;

    private KeyPairGenerator generator;
    private KeyFactory factory;
    private X509EncodedKeySpec encodedPublicKey;

    /** Returns the provider of that name which offers the algorithm. */
    static Provider find(String provider, String algorithm) throws NoSuchProviderException {
        Stream<Provider> candidates = provider.equals("JDK")
                ? Stream.of(Security.getProviders())
                : ServiceLoader.load(Provider.class).stream()
                        .map(ServiceLoader.Provider::get)
                        .filter(found -> found.getName().equals(provider));
        return candidates
                .filter(found -> found.getService("KeyPairGenerator", algorithm) != null)
                .findFirst()
                .orElseThrow(() -> new NoSuchProviderException(provider + " does not offer " + algorithm));
    }

    /**
     * Makes the keys, and returns the provider. {@code OURS|THEIRS} gives the name that other providers use, and
     * {@code FAMILY/SET} a set that has no name of its own there.
     */
    Provider prepare(String names) throws GeneralSecurityException {
        String name = provider.equals(PqcProvider.NAME) ? names.replaceAll("\\|.*", "") : names.replaceAll(".*\\|", "");
        String algorithm = name.replaceAll("/.*", "");
        Provider chosen = find(provider, algorithm);
        if (provider.equals(PqcProvider.NAME)) {
            // FullSpeedBenchmark measures this wait.
            Kernels.warmUp(Kernels.current().stream()
                    .map(Kernels.Choice::family)
                    .filter(family -> family.equals("Keccak")
                            || algorithm.replace("SHA2", "SHA-2").contains(family))
                    .toArray(String[]::new));
        }
        generator = KeyPairGenerator.getInstance(algorithm, chosen);
        if (name.contains("/")) {
            generator.initialize(new NamedParameterSpec(name.replaceAll(".*/", "")));
        }
        factory = KeyFactory.getInstance(algorithm, chosen);
        pair = generator.generateKeyPair();
        encodedPublicKey = new X509EncodedKeySpec(pair.getPublic().getEncoded());
        return chosen;
    }

    String serviceName() {
        return generator.getAlgorithm();
    }

    /** Reads the public key anew, as a handshake does, so that nothing kept in a key object counts. */
    PublicKey freshPublicKey() throws GeneralSecurityException {
        return factory.generatePublic(encodedPublicKey);
    }

    @Benchmark
    public byte[] keygen() {
        return generator.generateKeyPair().getPublic().getEncoded();
    }
}
