package org.qsvpn.tls.internal.handshake;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.Secret;
import org.qsvpn.tls.internal.message.ClientHello;
import org.qsvpn.tls.internal.message.Message;
import org.qsvpn.tls.internal.message.Writer;
import org.qsvpn.tls.internal.record.RecordReader;
import org.qsvpn.tls.internal.record.RecordWriter;
import org.qsvpn.tls.internal.schedule.EarlySecrets;
import org.qsvpn.tls.internal.schedule.HandshakeSecrets;
import org.qsvpn.tls.internal.schedule.KeyLog;
import org.qsvpn.tls.internal.schedule.MainSecrets;
import org.qsvpn.tls.internal.schedule.TrafficSecret;
import org.qsvpn.tls.internal.schedule.Transcript;
import org.qsvpn.tls.protocol.CipherSuite;
import org.qsvpn.tls.protocol.ExternalPsk;
import org.qsvpn.tls.protocol.PeerOffer;
import org.qsvpn.tls.protocol.TlsException;

/** What a state may do to its connection. Only the thread that holds the connection's read lock uses it. */
public final class Channel {
    private final Config config;
    private final RecordReader reader;
    private final RecordWriter writer;
    private final List<Runnable> wipes = new ArrayList<>();
    private @Nullable Writer flight;
    private volatile @Nullable PeerOffer peerOffer;

    Channel(Config config, RecordReader reader, RecordWriter writer) {
        this.config = config;
        this.reader = reader;
        this.writer = writer;
    }

    public Config config() {
        return config;
    }

    public RecordReader reader() {
        return reader;
    }

    /** Adds a message to the flight, which shares records until the key changes or the engine has to wait. */
    public void send(Message message) {
        if (flight == null) {
            flight = new Writer();
        }
        flight.bytes(message.encoded());
    }

    public void sendChangeCipherSpec() {
        flush();
        writer.queueChangeCipherSpec();
    }

    /** Protects what is sent from here on with a copy of {@code secret}. */
    public void writeWith(TrafficSecret secret) {
        flush();
        writer.useKey(secret);
    }

    /** Runs {@code wipe} when the handshake ends, however it ends. */
    public void wipeAtEnd(Runnable wipe) {
        wipes.add(wipe);
    }

    /** Returns a step that waits for a source's key. The key is wiped even if it comes after the handshake has ended. */
    public Step awaitPsk(CompletionStage<ExternalPsk> key, Paused.Continuation<ExternalPsk> continuation) {
        wipeAtEnd(() -> key.thenAccept(ExternalPsk::close));
        return new Paused<>("getting the pre-shared key", key, continuation);
    }

    /** Keeps a client's offer, so that a refusal can be explained. */
    public void noteOffer(PeerOffer offer) {
        peerOffer = offer;
    }

    /** Moves the key schedule past the hellos, which end {@code transcript}. Wipes {@code early} and {@code shared}. */
    public HandshakeSecrets enterHandshakeStage(
            EarlySecrets early, CipherSuite suite, Secret shared, Transcript transcript, ClientHello hello) {
        HandshakeSecrets secrets = early.next(suite, shared, transcript.hash());
        wipeAtEnd(secrets::close);
        secrets.writeTo(new KeyLog(config.keyLog(), hello.random()));
        return secrets;
    }

    /** Moves the key schedule past the server's Finished, which ends {@code transcript}. Wipes {@code previous}. */
    public MainSecrets enterMainStage(HandshakeSecrets previous, Transcript transcript, ClientHello hello) {
        MainSecrets secrets = previous.next(transcript.hash());
        wipeAtEnd(secrets::close);
        secrets.writeTo(new KeyLog(config.keyLog(), hello.random()));
        return secrets;
    }

    void onKeyUpdate(boolean answerRequested) throws TlsException {
        if (!writer.onKeyUpdate(answerRequested)) {
            reader.countIdle();
        }
        reader.updateKey();
    }

    void flush() {
        if (flight != null) {
            writer.queueHandshake(flight.toBytes());
            flight = null;
        }
    }

    /** Lets application data through, and forgets the handshake. */
    void open() {
        reader.open();
        writer.open();
        peerOffer = null;
        wipe();
    }

    Optional<PeerOffer> peerOffer() {
        return Optional.ofNullable(peerOffer);
    }

    void wipe() {
        wipes.forEach(Runnable::run);
        wipes.clear();
        flight = null;
    }
}
