package org.qsvpn.kat.jmh;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.qsvpn.tls.TlsEngine;
import org.qsvpn.tls.protocol.CipherSuite;

/** Data sealed by a client and opened by a server, in full records. An operation is a byte, so the score is in MB/s. */
@State(Scope.Thread)
@BenchmarkMode(Mode.Throughput)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
public class TlsBulkBenchmark {
    /** What both put in one record: the JDK's are a little short of the limit. */
    private static final int SIZE = 16_000;

    @Param({"JDK", "PQCTLS", "TlsEngine"})
    public String stack;

    @Param({"TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256"})
    public CipherSuite suite;

    @Param({"heap", "direct"})
    public String buffers;

    private TlsStack.Link link;
    private ByteBuffer plaintext;
    private ByteBuffer wire;
    private ByteBuffer received;

    @Setup
    public void prepare() throws Exception {
        link = TlsStack.named(stack, suite).connect();
        plaintext = allocate(SIZE);
        wire = allocate(2 * TlsEngine.MAX_RECORD_SIZE);
        received = allocate(2 * TlsEngine.MAX_RECORD_SIZE);
    }

    private ByteBuffer allocate(int size) {
        return buffers.equals("direct") ? ByteBuffer.allocateDirect(size) : ByteBuffer.allocate(size);
    }

    @Benchmark
    @OperationsPerInvocation(SIZE)
    public void transfer() throws IOException {
        link.transfer(plaintext.clear(), wire.clear(), received.clear());
        if (received.position() != SIZE) {
            throw new IllegalStateException("a record brought " + received.position() + " bytes");
        }
    }
}
