package org.qsvpn.kat.jmh;

import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.cert.CertPathValidator;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.qsvpn.x509.Certificate;
import org.qsvpn.x509.Name;
import org.qsvpn.x509.issue.CertificateBuilder;
import org.qsvpn.x509.keys.KeyType;
import org.qsvpn.x509.keys.PrivateKeyInfo;
import org.qsvpn.x509.keys.PublicKeyInfo;
import org.qsvpn.x509.path.PathValidator;
import org.qsvpn.x509.path.Purpose;

/**
 * Parses an ML-DSA-65 root and a server's certificate, and validates the one under the other. Neither side keeps a
 * parsed certificate, an expanded key or a verdict: the chains come in turn from a pool that outnumbers the 750
 * entries of the JDK's certificate cache.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 15, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(value = 2, jvmArgsAppend = "--add-modules=jdk.incubator.vector")
public class ChainBenchmark {
    private static final int CHAINS = 512;

    private final byte[][] roots = new byte[CHAINS][];
    private final byte[][] leaves = new byte[CHAINS][];
    private int turn;
    private Instant now;
    private CertificateFactory factory;
    private CertPathValidator validator;

    @Setup
    @SuppressWarnings("ReferenceEquality") // The same object would mean that it was cached.
    public void setUp() throws GeneralSecurityException {
        KeyType type = KeyType.named("ML-DSA-65");
        PublicKeyInfo leafKey = type.generate().publicKey();
        for (int i = 0; i < CHAINS; i++) {
            PrivateKeyInfo key = type.generate();
            Certificate root = CertificateBuilder.ca(Name.of("CN=CA " + i + ",O=Example"), key.publicKey())
                    .selfSign(key);
            roots[i] = root.encoded();
            leaves[i] = CertificateBuilder.server(Name.of("CN=vpn,O=Example"), leafKey, "vpn.example.org")
                    .sign(root, key)
                    .encoded();
        }
        now = Instant.now();
        factory = CertificateFactory.getInstance("X.509", "SUN");
        validator = CertPathValidator.getInstance("PKIX", "SUN");
        X509Certificate first = parseWithJdk(leaves[0]);
        for (int i = 1; i < CHAINS; i++) {
            parseWithJdk(roots[i]);
            parseWithJdk(leaves[i]);
        }
        if (first == parseWithJdk(leaves[0])) {
            throw new IllegalStateException("the JDK's certificate cache outlasts the pool");
        }
    }

    @Benchmark
    public Object ours() throws GeneralSecurityException {
        turn = (turn + 1) % CHAINS;
        return PathValidator.trusting(List.of(Certificate.parse(roots[turn])))
                .validate(List.of(Certificate.parse(leaves[turn])), Purpose.TLS_SERVER, now);
    }

    @Benchmark
    public Object jdk() throws GeneralSecurityException {
        turn = (turn + 1) % CHAINS;
        PKIXParameters parameters = new PKIXParameters(Set.of(new TrustAnchor(parseWithJdk(roots[turn]), null)));
        parameters.setRevocationEnabled(false);
        parameters.setDate(Date.from(now));
        return validator.validate(factory.generateCertPath(List.of(parseWithJdk(leaves[turn]))), parameters);
    }

    private X509Certificate parseWithJdk(byte[] encoded) throws GeneralSecurityException {
        return (X509Certificate) factory.generateCertificate(new ByteArrayInputStream(encoded));
    }
}
