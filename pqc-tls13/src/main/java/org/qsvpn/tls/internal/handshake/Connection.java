package org.qsvpn.tls.internal.handshake;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.Secret;
import org.qsvpn.tls.internal.record.RecordReader;
import org.qsvpn.tls.internal.record.RecordWriter;
import org.qsvpn.tls.internal.words.Alert;
import org.qsvpn.tls.protocol.Next;
import org.qsvpn.tls.protocol.PeerOffer;
import org.qsvpn.tls.protocol.Status;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/**
 * Drives the states with the records, and does what {@code TlsEngine} promises.
 *
 * <p>The read lock covers the step, the reader and the channel, and is held during call-backs. The writer locks for
 * itself. Nothing waits for the read lock while work is due, so a slow call-back holds up no other call.
 */
public final class Connection {
    private static final CompletableFuture<@Nullable Void> NOT_WAITING = CompletableFuture.completedFuture(null);

    private final ReentrantLock readLock = new ReentrantLock();
    private final RecordReader reader;
    private final RecordWriter writer = new RecordWriter(RecordWriter.RECORDS_PER_KEY);
    private final Channel channel;
    /** Null once the connection has stopped and is wiped. */
    private @Nullable Step step;

    /** Never SEND, which is the writer's to say. CLOSED is final, and means failed, cancelled or wiped. */
    private final AtomicReference<Next> turn;

    private final AtomicReference<@Nullable TlsException> failure = new AtomicReference<>();
    private volatile CompletableFuture<@Nullable Void> awaited = NOT_WAITING;
    private volatile @Nullable Connected connected;
    private volatile boolean sawCloseNotify;

    public Connection(Config config, Step first) {
        this.reader = new RecordReader(config.maxMessageSize());
        this.channel = new Channel(config, reader, writer);
        this.step = first;
        this.turn = new AtomicReference<>(first instanceof State ? Next.RECEIVE : Next.WORK);
    }

    public Next next() {
        // Records are queued before the turn moves on, so reading in this order misses none.
        Next now = Objects.requireNonNull(turn.get());
        if (now != Next.WORK && writer.hasQueued()) {
            return Next.SEND;
        }
        return now == Next.OPEN && sawCloseNotify && writer.isFinished() ? Next.CLOSED : now;
    }

    public void work() throws TlsException {
        throwIfFailed();
        if (turn.get() != Next.WORK || readLock.isHeldByCurrentThread()) {
            return;
        }
        readLock.lock();
        try {
            if (turn.get() == Next.WORK) {
                passTurn(advance());
            }
        } catch (TlsException | RuntimeException | Error e) {
            throw fail(e);
        } finally {
            unlockRead();
        }
    }

    /** Runs the states until one needs what is not there, and returns that one. */
    private Step advance() throws TlsException {
        Step current = Objects.requireNonNull(step);
        while (turn.get() != Next.CLOSED) {
            if (current instanceof Paused<?> paused && paused.isAnswered()) {
                current = paused.resume(channel);
            } else if (current instanceof State state && hasMessage(state)) {
                current = state.on(reader.messages().take(state.expected(channel.config())), channel);
            } else {
                break;
            }
        }
        channel.flush();
        step = current;
        return current;
    }

    private boolean hasMessage(State state) throws TlsException {
        return reader.messages().hasMessage(state.expected(channel.config()));
    }

    private void passTurn(Step current) {
        if (current instanceof Paused<?> paused) {
            CompletableFuture<@Nullable Void> wake = new CompletableFuture<>();
            awaited = wake;
            turn.compareAndSet(Next.WORK, Next.WAIT);
            paused.whenAnswered(() -> {
                turn.compareAndSet(Next.WAIT, Next.WORK);
                wake.complete(null);
            });
        } else if (current instanceof Connected done) {
            connected = done;
            channel.open();
            turn.compareAndSet(Next.WORK, Next.OPEN);
        } else {
            turn.compareAndSet(Next.WORK, Next.RECEIVE);
        }
    }

    public CompletionStage<?> awaited() {
        return awaited.minimalCompletionStage();
    }

    public Status unwrap(ByteBuffer network, ByteBuffer plaintext) throws TlsException {
        if (mayRead()) {
            readLock.lock();
            try {
                if (mayRead()) {
                    return read(network, plaintext);
                }
            } catch (TlsException | RuntimeException | Error e) {
                throw fail(e);
            } finally {
                unlockRead();
            }
        }
        boolean closed = isInboundClosed();
        throwIfFailed();
        return closed ? Status.CLOSED : Status.BLOCKED;
    }

    private boolean mayRead() {
        Next now = turn.get();
        return now == Next.RECEIVE || (now == Next.OPEN && !sawCloseNotify);
    }

    private Status read(ByteBuffer network, ByteBuffer plaintext) throws TlsException {
        Status status = reader.read(network, plaintext);
        if (status == Status.CLOSED) {
            sawCloseNotify = true;
            reader.close();
        } else if (step instanceof State state && hasMessage(state)) {
            if (state instanceof Connected) {
                // Tickets and key updates are cheap, so they need no turn of their own.
                advance();
            } else {
                turn.compareAndSet(Next.RECEIVE, Next.WORK);
            }
        }
        return status;
    }

    public Status wrap(ByteBuffer[] plaintext, int offset, int count, ByteBuffer network) throws TlsException {
        if (writer.isFinished()) {
            throwIfFailed();
        }
        try {
            return writer.write(plaintext, offset, count, network);
        } catch (IllegalStateException cipherFailure) {
            // No alert can be sealed either.
            writer.abandon();
            throw fail(cipherFailure);
        }
    }

    public Optional<Session> session() {
        return Optional.ofNullable(connected).map(Connected::session);
    }

    public Optional<PeerOffer> peerOffer() {
        return channel.peerOffer();
    }

    public Secret export(String label, byte[] context, int length) {
        Connected done = requireConnected();
        if (turn.get() == Next.CLOSED) {
            throw new IllegalStateException("the connection has failed or been closed, and its keys are wiped");
        }
        return done.secrets().export(label, context, length);
    }

    public void updateKeys() {
        requireConnected();
        writer.updateKey();
    }

    private Connected requireConnected() {
        Connected done = connected;
        if (done == null) {
            throw new IllegalStateException("the handshake is not done");
        }
        return done;
    }

    public void closeOutbound() {
        if (connected != null) {
            writer.closeWith(List.of(Alert.CLOSE_NOTIFY));
        } else {
            writer.closeWith(List.of(Alert.USER_CANCELED, Alert.CLOSE_NOTIFY));
            stop();
        }
    }

    public void closeInbound() throws TlsException {
        if (!isInboundClosed()) {
            throw fail(new TlsException(
                    Reason.TRUNCATED,
                    connected == null
                            ? "the connection ended during the handshake"
                            : "the connection ended without close_notify, so the peer's data may be cut short"));
        }
    }

    public boolean isInboundClosed() {
        return sawCloseNotify || turn.get() == Next.CLOSED;
    }

    public boolean isOutboundClosed() {
        return writer.isFinished();
    }

    public Optional<TlsException> failure() {
        return Optional.ofNullable(failure.get());
    }

    public void close() {
        writer.abandon();
        stop();
    }

    private void throwIfFailed() throws TlsException {
        TlsException failed = failure.get();
        if (failed != null) {
            throw failed;
        }
    }

    /** Fails the connection for good, and returns the first failure. An {@link Error} goes on its way unchanged. */
    private TlsException fail(Throwable cause) {
        TlsException reported = cause instanceof TlsException known
                ? known
                : new TlsException(Reason.INTERNAL_ERROR, "this side failed: " + cause, cause);
        if (failure.compareAndSet(null, reported)) {
            Optional<Alert> alert = reported.reason() == Reason.PEER_ALERT
                    ? Optional.empty()
                    : Alert.withCode(reported.alert().orElse(-1));
            if (alert.isPresent()) {
                writer.closeWith(List.of(alert.get()));
            } else {
                writer.abandon();
            }
            stop();
        }
        if (cause instanceof Error error) {
            throw error;
        }
        return Objects.requireNonNull(failure.get());
    }

    private void stop() {
        turn.set(Next.CLOSED);
        wipeIfStopped();
    }

    private void unlockRead() {
        readLock.unlock();
        wipeIfStopped();
    }

    /** Whoever holds the read lock when the connection stops does the wiping, on letting go. */
    private void wipeIfStopped() {
        if (turn.get() != Next.CLOSED || readLock.isHeldByCurrentThread() || !readLock.tryLock()) {
            return;
        }
        try {
            step = null;
            reader.close();
            channel.wipe();
            Connected done = connected;
            if (done != null) {
                done.secrets().close();
            }
        } finally {
            readLock.unlock();
        }
        awaited.complete(null);
    }
}
