package org.qsvpn.kat.jmh;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Warmup;
import org.qsvpn.pqc.catalog.Kernels;
import org.qsvpn.pqc.mldsa.MlDsa;
import org.qsvpn.pqc.mlkem.MlKem;

/** How long a fresh JVM works without pause before it has changed over to the vector twins. */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(5)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
public class FullSpeedBenchmark {
    private static final long LIMIT_NANOS = 30_000_000_000L;

    @Benchmark
    public void mlKem() {
        workUntilVector(
                "ML-KEM",
                () -> MlKem.ML_KEM_768.generate().publicKey().encapsulate().close());
    }

    @Benchmark
    public void mlDsa() {
        workUntilVector("ML-DSA", () -> MlDsa.ML_DSA_65.generate().sign(new byte[64]));
    }

    private static void workUntilVector(String family, Runnable work) {
        List<String> families = List.of("Keccak", family);
        long start = System.nanoTime();
        while (Kernels.current().stream().anyMatch(choice -> !choice.vector() && families.contains(choice.family()))) {
            if (System.nanoTime() - start > LIMIT_NANOS) {
                throw new IllegalStateException("still scalar: " + Kernels.current());
            }
            for (int i = 0; i < 20; i++) {
                work.run();
            }
        }
    }
}
