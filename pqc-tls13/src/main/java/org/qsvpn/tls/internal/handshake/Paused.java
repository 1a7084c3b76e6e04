package org.qsvpn.tls.internal.handshake;

import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/** A step that waits for an answer from outside, such as a signature or a key. */
public final class Paused<T> implements Step {
    private final String task;
    private final CompletableFuture<T> answer = new CompletableFuture<>();
    private final Continuation<T> continuation;

    /** What follows once the answer is there. */
    @FunctionalInterface
    public interface Continuation<T> {
        Step with(T answer, Channel channel) throws TlsException;
    }

    /** Waits for {@code stage}. {@code task} names it in an error, as in "signing". */
    @SuppressWarnings("FutureReturnValueIgnored") // The outcome, good or bad, goes to `answer`.
    public Paused(String task, CompletionStage<T> stage, Continuation<T> continuation) {
        this.task = task;
        this.continuation = continuation;
        stage.whenComplete((value, failure) -> {
            if (failure == null) {
                answer.complete(value);
            } else {
                answer.completeExceptionally(failure);
            }
        });
    }

    boolean isAnswered() {
        return answer.isDone();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failed answer is reported by resume.
    void whenAnswered(Runnable action) {
        answer.whenComplete((value, failure) -> action.run());
    }

    Step resume(Channel channel) throws TlsException {
        T value;
        try {
            value = answer.join();
        } catch (CompletionException | CancellationException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            if (cause instanceof TlsException refusal) {
                throw refusal;
            }
            throw new TlsException(Reason.INTERNAL_ERROR, task + " failed: " + cause, cause);
        }
        return continuation.with(value, channel);
    }
}
