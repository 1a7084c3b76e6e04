package org.qsvpn.kat.jmh;

import java.io.IOException;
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
import org.qsvpn.tls.protocol.CipherSuite;

/** A full handshake, both ends: the JDK's X25519 with P-256 beside our X25519MLKEM768 with ML-DSA-65. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 20, time = 1)
@Measurement(iterations = 5, time = 1)
public class TlsHandshakeBenchmark {
    @Param({"JDK", "PQCTLS", "TlsEngine"})
    public String stack;

    private TlsStack tls;

    @Setup
    public void prepare() throws Exception {
        tls = TlsStack.named(stack, CipherSuite.TLS_AES_256_GCM_SHA384);
    }

    @Benchmark
    public Object handshake() throws IOException {
        return tls.connect();
    }
}
