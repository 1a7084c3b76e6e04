package org.qsvpn.pqc.internal.slhdsa;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.qsvpn.pqc.SignatureOptions;
import org.qsvpn.pqc.slhdsa.SlhDsa;
import org.qsvpn.testing.SeededRandom;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SharedTasksTest {
    private final CompletableFuture<Void> helperBegan = new CompletableFuture<>();
    private final AtomicInteger done = new AtomicInteger();

    @Test
    void signsTheSameOnAnyExecutor() {
        List<Runnable> neverRun = new ArrayList<>();
        List<Executor> executors = List.of(task -> new Thread(task).start(), Runnable::run, neverRun::add, task -> {
            throw new RejectedExecutionException();
        });
        SignatureOptions options = SignatureOptions.DEFAULT.withoutRandom();
        for (SlhDsa set : List.of(SlhDsa.SLH_DSA_SHA2_128F, SlhDsa.SLH_DSA_SHAKE_128F)) {
            var key = set.generate(new SeededRandom(1));
            byte[] expected = key.sign(new byte[3], options);
            for (Executor executor : executors) {
                byte[] signature = key.sign(new byte[3], options.withExecutor(executor));
                // A helper that turns up late finds nothing to do.
                neverRun.forEach(Runnable::run);
                assertArrayEquals(expected, signature);
            }
        }
    }

    @Test
    void waitsForAHelperThroughAnInterrupt() {
        SharedTasks tasks = withSlowFirstTask(Thread.currentThread());
        Thread.currentThread().interrupt();
        tasks.runAll(this::startHelper);
        assertTrue(Thread.interrupted());
        assertEquals(2, done.get());
    }

    /** The caller wipes the key on its way out, so no helper may still be reading it. */
    @Test
    void waitsForAHelperWhenTheExecutorThenFails() {
        var failure = new OutOfMemoryError("unable to create a thread");
        SharedTasks tasks = withSlowFirstTask(Thread.currentThread());
        Executor failing = task -> {
            startHelper(task);
            throw failure;
        };
        assertSame(failure, assertThrows(OutOfMemoryError.class, () -> tasks.runAll(failing)));
        assertEquals(1, done.get());
    }

    @Test
    void passesOnAHelpersFailure() {
        var failure = new IllegalStateException();
        SharedTasks tasks = twoTasks(task -> {
            if (task == 0) {
                helperBegan.complete(null);
                throw failure;
            }
        });
        assertSame(failure, assertThrows(IllegalStateException.class, () -> tasks.runAll(this::startHelper)));
    }

    private void startHelper(Runnable helper) {
        if (!helperBegan.isDone()) {
            new Thread(helper).start();
            helperBegan.join();
        }
    }

    /** The first task, a helper's, ends only once the caller is waiting for it. */
    private SharedTasks withSlowFirstTask(Thread caller) {
        return twoTasks(task -> {
            if (task == 0) {
                helperBegan.complete(null);
                while (caller.isAlive() && !isWaitingForHelpers(caller)) {
                    LockSupport.parkNanos(1_000_000);
                }
            }
            done.incrementAndGet();
        });
    }

    private static boolean isWaitingForHelpers(Thread caller) {
        return Arrays.stream(caller.getStackTrace())
                .anyMatch(frame -> frame.getMethodName().equals("awaitHelpers"));
    }

    private static SharedTasks twoTasks(IntConsumer action) {
        return new SharedTasks(2) {
            @Override
            void work(int first) {
                for (int task = first; task >= 0; task = claim()) {
                    action.accept(task);
                }
            }
        };
    }
}
