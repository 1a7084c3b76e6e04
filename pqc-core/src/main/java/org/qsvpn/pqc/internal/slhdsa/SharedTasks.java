package org.qsvpn.pqc.internal.slhdsa;

import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.internal.Declassified;

/**
 * Numbered tasks that the calling thread works through, helped by whichever of an executor's threads turn up. The caller
 * waits only for tasks that have begun, so a full, stopped or single-threaded executor cannot hang it.
 */
abstract class SharedTasks implements Runnable {
    private final int count;
    private int claimed;
    private int workers;
    private @Nullable Throwable failure;

    SharedTasks(int count) {
        this.count = count;
    }

    /** Does task {@code first}, and then each that {@link #claim()} returns, until that is negative. */
    abstract void work(int first);

    /** Returns the next task that nobody has, or -1. */
    final synchronized int claim() {
        return claimed < count && failure == null ? claimed++ : -1;
    }

    /** Returns when every task is done. An interrupt does not end the wait, and stays set. */
    final void runAll(@Nullable Executor executor) {
        if (executor != null) {
            inviteHelpers(executor);
        }
        run();
        awaitHelpers();
    }

    @Declassified(
            value = "the executor is handed a reference and calls run(), which is checked on the caller's thread",
            scope = Declassified.Scope.BODY)
    private void inviteHelpers(Executor executor) {
        int helpers = Math.min(count - 1, Math.max(1, Runtime.getRuntime().availableProcessors() - 1));
        for (int i = 0; i < helpers; i++) {
            try {
                executor.execute(this);
            } catch (RejectedExecutionException full) {
                // The caller does the work alone.
                return;
            } catch (RuntimeException | Error e) {
                // An earlier helper may be at work, so this is thrown only after the wait.
                fail(e);
                return;
            }
        }
    }

    @Override
    public final void run() {
        int first;
        synchronized (this) {
            first = claim();
            if (first < 0) {
                return;
            }
            workers++;
        }
        try {
            work(first);
        } catch (RuntimeException | Error e) {
            fail(e);
        }
        leave();
    }

    private synchronized void fail(Throwable thrown) {
        if (failure == null) {
            failure = thrown;
        }
    }

    @Declassified(value = "it notifies a monitor, and reads no secret", scope = Declassified.Scope.BODY)
    private synchronized void leave() {
        workers--;
        notifyAll();
    }

    @Declassified(value = "it waits on a monitor, and reads no secret", scope = Declassified.Scope.BODY)
    private synchronized void awaitHelpers() {
        boolean interrupted = false;
        while (workers > 0) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        // A signature with a wrong tree in it could give away a one-time key, so none is ever returned.
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure instanceof RuntimeException exception) {
            throw exception;
        }
    }
}
