package org.qsvpn.tls.psk;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.qsvpn.tls.internal.words.Texts;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/** Runs blocking calls to a device on a few threads of its own, with a bounded queue and a deadline for each. */
final class Errands {
    private static final int MAX_WAITING = 256;

    private final String device;
    private final Duration timeout;
    private final ThreadPoolExecutor pool;

    /** A call. {@code outcome} fails at the deadline, for those that can be broken off. */
    interface Errand<T> {
        T run(CompletableFuture<T> outcome) throws TlsException;
    }

    Errands(String device, int threads, Duration timeout) {
        this.device = device;
        this.timeout = timeout;
        pool = new ThreadPoolExecutor(
                threads, threads, 30, TimeUnit.SECONDS, new ArrayBlockingQueue<>(MAX_WAITING), task -> {
                    Thread thread = new Thread(task, "qsvpn-psk");
                    thread.setDaemon(true);
                    return thread;
                });
        pool.allowCoreThreadTimeOut(true);
    }

    /** Starts a call. {@code discard} gets a result that comes too late. */
    <T> CompletableFuture<T> run(Errand<T> errand, Consumer<T> discard) {
        CompletableFuture<T> outcome = new CompletableFuture<>();
        try {
            pool.execute(() -> attempt(errand, outcome, discard));
        } catch (RejectedExecutionException e) {
            outcome.completeExceptionally(
                    failure(pool.isShutdown() ? "is no longer in use" : "has too many requests waiting"));
        }
        return outcome.orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionallyCompose(
                        cause -> CompletableFuture.failedFuture(cause instanceof TimeoutException ? tooSlow() : cause));
    }

    private static <T> void attempt(Errand<T> errand, CompletableFuture<T> outcome, Consumer<T> discard) {
        try {
            if (!outcome.isDone()) {
                T result = errand.run(outcome);
                if (!outcome.complete(result)) {
                    discard.accept(result);
                }
            }
        } catch (TlsException | RuntimeException e) {
            outcome.completeExceptionally(e);
        }
    }

    /** Returns an error whose message goes on from the device's name, as in "is empty". */
    TlsException failure(String problem) {
        return new TlsException(Reason.PSK_UNAVAILABLE, device + " " + problem);
    }

    /** Returns the same kind of error for a stage's function to throw. */
    static CompletionException unchecked(String problem) {
        return new CompletionException(new TlsException(Reason.PSK_UNAVAILABLE, problem));
    }

    TlsException tooSlow() {
        return failure("gave no answer within " + timeout.toMillis() + " ms");
    }

    /** Returns the innermost cause's words, which are the ones that say what happened. */
    static String rootMessage(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null && !(root instanceof TlsException)) {
            root = root.getCause();
        }
        return Texts.printable(Objects.requireNonNullElse(root.getMessage(), root.toString()));
    }

    void close() {
        pool.shutdown();
    }
}
