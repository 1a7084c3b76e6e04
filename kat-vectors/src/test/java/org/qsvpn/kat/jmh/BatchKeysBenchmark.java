package org.qsvpn.kat.jmh;

import java.security.SecureRandom;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.qsvpn.pqc.DecapsulationKey;
import org.qsvpn.pqc.sntrup.Sntrup;

/** The time for each sntrup761 key, alone and in a batch. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
public class BatchKeysBenchmark {
    private final SecureRandom random = new SecureRandom();

    @Benchmark
    public DecapsulationKey single() {
        return Sntrup.SNTRUP_761.generate(random);
    }

    @Benchmark
    @OperationsPerInvocation(32)
    public List<DecapsulationKey> batched() {
        return Sntrup.SNTRUP_761.generateBatch(random);
    }
}
