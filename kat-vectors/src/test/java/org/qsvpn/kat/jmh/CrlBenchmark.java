package org.qsvpn.kat.jmh;

import java.math.BigInteger;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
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
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.x509.Crl;
import org.qsvpn.x509.Name;
import org.qsvpn.x509.Revocation;
import org.qsvpn.x509.issue.CertificateBuilder;
import org.qsvpn.x509.issue.CrlBuilder;
import org.qsvpn.x509.keys.KeyType;
import org.qsvpn.x509.keys.PrivateKeyInfo;

/** Loading a CRL should grow in step with its entries, and searching it should not grow. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(
        value = 1,
        jvmArgsAppend = {"--add-modules=jdk.incubator.vector", "-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch"})
public class CrlBenchmark {
    private static final int PROBES = 1024;

    @Param({"1000", "10000", "100000"})
    public int entries;

    /** Every other one is listed. */
    private final BigInteger[] probes = new BigInteger[PROBES];

    private int turn;
    private byte[] encoded;
    private Crl crl;

    @Setup
    public void setUp() {
        Random random = new Random(1);
        Instant now = Instant.now();
        CrlBuilder builder = CrlBuilder.create();
        for (int i = 0; i < entries; i++) {
            builder.revoke(new Revocation(new BigInteger(127, random), now, Revocation.Reason.SUPERSEDED));
        }
        PrivateKeyInfo key = KeyType.named("ML-DSA-65").generate();
        crl = builder.sign(
                CertificateBuilder.ca(Name.of("CN=CA"), key.publicKey()).selfSign(key), key);
        encoded = crl.encoded();
        List<Revocation> listed = crl.revocations();
        Arrays.setAll(
                probes,
                i -> i % 2 == 0
                        ? new BigInteger(listed.get(random.nextInt(entries))
                                .serialNumber()
                                .toByteArray())
                        : new BigInteger(127, random));
    }

    @Benchmark
    public Crl load() throws EncodingException {
        return Crl.parse(encoded);
    }

    @Benchmark
    public boolean search() {
        turn = (turn + 1) % PROBES;
        return crl.revocation(probes[turn]).isPresent();
    }
}
