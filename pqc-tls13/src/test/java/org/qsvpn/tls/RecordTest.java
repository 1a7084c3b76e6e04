package org.qsvpn.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.qsvpn.pqc.Secret;
import org.qsvpn.testing.SeededRandom;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.message.ExtensionType;
import org.qsvpn.tls.internal.message.HandshakeType;
import org.qsvpn.tls.internal.record.RecordWriter;
import org.qsvpn.tls.internal.schedule.TrafficSecret;
import org.qsvpn.tls.protocol.CipherSuite;
import org.qsvpn.tls.protocol.Next;
import org.qsvpn.tls.protocol.Status;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/** An open connection: buffers, key updates, closing, and damaged or endless records. */
class RecordTest {
    private final SeededRandom random = new SeededRandom(7);

    private static Pair open(CipherSuite suite) throws TlsException {
        return new Pair(
                        TestPki.usual().clientSettings().withCipherSuites(List.of(suite)),
                        TestPki.usual().serverSettings())
                .connect();
    }

    @Test
    void eachWriteIsOneRecordUpToTheLimit() throws TlsException {
        Pair pair = Pair.usual().connect();
        for (int size : new int[] {1, 2, 16_384, 16_385}) {
            pair.client.write(new byte[size]);
        }
        assertEquals(
                List.of(1, 2, 16_384, 16_384, 1),
                pair.run().server.received.stream().map(bytes -> bytes.length).toList());
    }

    @ParameterizedTest
    @EnumSource
    void everyKindOfBufferWithExactRoom(CipherSuite suite) throws TlsException {
        Pair pair = open(suite);
        List<IntFunction<ByteBuffer>> kinds = List.of(
                size -> ByteBuffer.allocate(size + 7).slice(3, size + 2).position(2),
                size -> ByteBuffer.allocateDirect(size + 2)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .position(2));
        for (int size : new int[] {1, 1000, 16_384}) {
            for (int choice = 0; choice < 16; choice++) {
                byte[] data = random.bytes(size);
                ByteBuffer[] parts = {
                    null,
                    ByteBuffer.wrap(data, 0, size / 2).asReadOnlyBuffer(),
                    End.NOTHING,
                    ByteBuffer.wrap(data, size / 2, size - size / 2)
                };
                IntFunction<ByteBuffer> networkKind = kinds.get(choice & 1);
                assertEquals(Status.OVERFLOW, pair.client.engine.wrap(parts, 1, 3, networkKind.apply(size + 21)));
                ByteBuffer network = networkKind.apply(size + 22);
                assertEquals(Status.OK, pair.client.engine.wrap(parts, 1, 3, network));
                assertFalse(network.hasRemaining() || parts[1].hasRemaining() || parts[3].hasRemaining());

                ByteBuffer record = (choice & 2) == 0
                        ? network.position(2)
                        : network.position(2).asReadOnlyBuffer();
                IntFunction<ByteBuffer> plainKind = kinds.get(choice >> 2 & 1);
                assertEquals(Status.OVERFLOW, pair.server.engine.unwrap(record, plainKind.apply(size - 1)));
                ByteBuffer plaintext = plainKind.apply(size + (choice >> 3));
                assertEquals(Status.OK, pair.server.engine.unwrap(record, plaintext));
                assertEquals(ByteBuffer.wrap(data), plaintext.flip().position(2));
                assertFalse(record.hasRemaining());
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void releasesNothingOfADamagedRecord(CipherSuite suite) throws TlsException {
        for (int damagedAt : new int[] {2, 5, 5000, -1}) {
            for (ByteBuffer plaintext : List.of(ByteBuffer.allocate(20_000), ByteBuffer.allocateDirect(20_000))) {
                Pair pair = open(suite);
                pair.client.write("secret".repeat(2000));
                byte[] record = pair.client.takeRecords().get(0);
                record[Math.floorMod(damagedAt, record.length)] ^= 1;
                assertThrows(TlsException.class, () -> pair.server.engine.unwrap(ByteBuffer.wrap(record), plaintext));
                assertEquals(ByteBuffer.allocate(20_000), plaintext);
                pair.assertServerRefuses(Reason.BAD_RECORD, 20);
            }
        }
    }

    @Test
    void refusesARepeatedRecord() throws TlsException {
        Pair pair = Pair.usual().connect();
        pair.client.write("once");
        byte[] record = pair.client.takeRecords().get(0);
        pair.server.receive(record);
        pair.server.receive(record);
        pair.assertServerRefuses(Reason.BAD_RECORD, 20);
        assertEquals("once", pair.server.text());
    }

    @ParameterizedTest
    @CsvSource({
        "1703034101, RECORD_TOO_LARGE, 22", "1603034001, RECORD_TOO_LARGE, 22", "1703030000, BAD_RECORD, 20",
        "15030300020100, UNEXPECTED_MESSAGE, 10", "140303000101, UNEXPECTED_MESSAGE, 10",
                "1803030000, UNEXPECTED_MESSAGE, 10"
    })
    void refusesForgedRecord(String hex, Reason reason, int alert) throws TlsException {
        Pair pair = Pair.usual().connect();
        pair.server.receive(HexFormat.of().parseHex(hex));
        pair.assertServerRefuses(reason, alert);
    }

    @Test
    void paddingIsStrippedAndCountsTowardsTheLimit() throws TlsException {
        Pair pair = Pair.usual().relayed().connect();
        pair.server.receive(pair.toServer.record(Item.of(2, Item.DATA, 'a', 0), 16_382));
        assertEquals("a\0", pair.server.text());
        pair.server.receive(pair.toServer.record(Item.of(2, Item.DATA, 'a', 0), 16_383));
        pair.assertServerRefuses(Reason.RECORD_TOO_LARGE, 22);
        pair = Pair.usual().relayed().connect();
        pair.server.receive(pair.toServer.record(Item.of(2, 0), 9));
        pair.assertServerRefuses(Reason.UNEXPECTED_MESSAGE, 10);
    }

    @Test
    void namesAPeerThatSpeaksNoTls() {
        Pair pair = Pair.usual();
        pair.server.receive("GET / HTTP/1.1\r\n".getBytes(US_ASCII));
        Pair.assertSays("does not speak TLS: it began with \"GET /\"", pair.server.assertFailed(Reason.NOT_TLS));
    }

    @Test
    void whateverCanBeRepeatedHasABudget() throws TlsException {
        Item ticket = Item.message(2, 4, Hellos.hex("00000010 00000000 00 000161 0000"));
        List<IntFunction<Item>> floods = List.of(
                i -> Item.of(2, Item.DATA),
                i -> Item.of(2, Item.ALERT, 1, 90),
                i -> ticket,
                i -> Item.of(2 + i, Item.HANDSHAKE, 24, 0, 0, 1, 1));
        for (IntFunction<Item> flood : floods) {
            Pair pair = Pair.usual().relayed().run();
            IntStream.range(0, 32).mapToObj(flood).forEach(pair.toClient::deliver);
            assertEquals(Next.OPEN, pair.client.engine.next());
            IntStream.range(32, 65).mapToObj(flood).forEach(pair.toClient::deliver);
            pair.client.assertFailed(Reason.TOO_MANY_MESSAGES);
        }
        Pair pair = Pair.usual().relayed();
        pair.toClient.edit(item -> Collections.nCopies(item.contentType() == Item.CHANGE_CIPHER_SPEC ? 65 : 1, item));
        pair.assertClientRefuses(Reason.TOO_MANY_MESSAGES, 10);
    }

    @Test
    void earlyDataIsSkippedOnlyUpToItsLimit() {
        Pair pair = Pair.usual().relayed();
        pair.toServer.edit(HandshakeType.CLIENT_HELLO, Hellos.client(Hellos.put(ExtensionType.EARLY_DATA, "")));
        pair.toClient.edit(item -> List.of());
        pair.run();
        Item early = new Item(0, Item.DATA, Bytes.of(new byte[16_000]));
        Collections.nCopies(4, early).forEach(pair.toServer::deliver);
        assertEquals(Next.RECEIVE, pair.server.engine.next());
        pair.toServer.deliver(early);
        pair.server.assertFailed(Reason.BAD_RECORD);
    }

    @Test
    void keyUpdatesNeverExhaustAOneWayTransfer() throws TlsException {
        Pair pair = Pair.usual().relayed().connect();
        for (int i = 0; i < 100; i++) {
            pair.client.engine.updateKeys();
            pair.client.write("x");
            pair.run();
        }
        assertEquals("x".repeat(100), pair.server.text());
        assertEquals(
                100,
                pair.toClient.seen.stream()
                        .filter(item -> item.is(HandshakeType.KEY_UPDATE))
                        .count());
        assertEquals(Next.OPEN, pair.client.engine.next());
    }

    @Test
    void asksForNoSecondUpdateWhileOneIsUnanswered() throws TlsException {
        Pair pair = Pair.usual().relayed().connect();
        pair.client.engine.updateKeys();
        pair.client.engine.updateKeys();
        assertEquals(
                List.of("01", "00"),
                pair.run().toServer.seen.stream()
                        .filter(item -> item.is(HandshakeType.KEY_UPDATE))
                        .map(item -> item.body().toString())
                        .toList());
    }

    @Test
    void updatesItsKeyBeforeTheUsageLimit() {
        TrafficSecret secret = new TrafficSecret(CipherSuite.TLS_AES_256_GCM_SHA384, Secret.take(new byte[48]));
        RecordWriter writer = new RecordWriter(3);
        writer.useKey(secret);
        writer.open();
        List<String> log = List.of("CLIENT_HANDSHAKE_TRAFFIC_SECRET 00 " + "00".repeat(48));
        Relay opener = new Relay("CLIENT", log, log, null);
        opener.edit(item -> List.of());
        for (int i = 0; i < 3; i++) {
            ByteBuffer network = ByteBuffer.allocate(64);
            assertEquals(Status.OK, writer.write(new ByteBuffer[] {ByteBuffer.allocate(1)}, 0, 1, network));
            opener.carry(Arrays.copyOf(network.array(), network.position()));
        }
        assertEquals(
                List.of(-1, -1, HandshakeType.KEY_UPDATE.code()),
                opener.seen.stream().map(Item::type).toList());
    }

    @Test
    void halfCloseLeavesTheOtherDirectionOpen() throws TlsException {
        Pair pair = Pair.usual().connect();
        pair.client.engine.closeOutbound();
        assertFalse(pair.client.engine.isOutboundClosed());
        pair.run();
        assertTrue(pair.client.engine.isOutboundClosed() && pair.server.engine.isInboundClosed());
        assertEquals(Status.CLOSED, pair.client.engine.wrap(ByteBuffer.allocate(1), ByteBuffer.allocate(99)));
        assertEquals(Status.CLOSED, pair.server.engine.unwrap(ByteBuffer.allocate(99), ByteBuffer.allocate(99)));
        pair.server.engine.closeInbound();
        pair.server.engine.updateKeys();
        pair.server.write("still here");
        assertEquals("still here", pair.run().client.text());
        assertEquals(Next.OPEN, pair.client.engine.next());
        pair.server.engine.closeOutbound();
        pair.run();
        for (End end : List.of(pair.client, pair.server)) {
            assertEquals(Next.CLOSED, end.engine.next());
            assertEquals(Optional.empty(), end.engine.failure());
        }
    }

    @Test
    void endWithoutCloseNotifyIsTruncation() throws TlsException {
        End client = Pair.usual().connect().client;
        assertThrows(TlsException.class, client.engine::closeInbound);
        assertEquals(OptionalInt.empty(), client.assertFailed(Reason.TRUNCATED).alert());
    }

    @Test
    void everyOtherAlertIsFatalWhateverItsLevel() throws TlsException {
        Pair pair = Pair.usual().relayed().connect();
        pair.toClient.deliver(Item.of(2, Item.ALERT, 1, 200));
        assertEquals(
                OptionalInt.of(200), pair.client.assertFailed(Reason.PEER_ALERT).alert());
        assertEquals(List.of(), pair.client.takeRecords());
        pair.toServer.deliver(Item.of(2, Item.ALERT, 1, 0, 0));
        pair.server.assertFailed(Reason.MALFORMED);
    }

    @Test
    void exporterDependsOnLabelAndContextAndEndsWithClose() throws TlsException {
        Pair pair = Pair.usual().connect();
        TlsEngine client = pair.client.engine;
        Secret exported = client.export("a", new byte[] {1}, 256);
        assertTrue(exported.matches(pair.server.engine.export("a", new byte[] {1}, 256)));
        assertFalse(exported.matches(client.export("b", new byte[] {1}, 256))
                || exported.matches(client.export("a", new byte[0], 256)));
        assertThrows(IllegalArgumentException.class, () -> client.export("a", new byte[0], 255 * 48 + 1));
        assertThrows(IllegalArgumentException.class, () -> client.export("a".repeat(250), new byte[0], 1));
        client.close();
        assertThrows(IllegalStateException.class, () -> client.export("a", new byte[0], 1));
    }

    @Test
    @Timeout(120)
    void fourThreadsReadAndWriteAtOnceAcrossKeyUpdates() throws Exception {
        Pair pair = Pair.usual().connect();
        byte[] data = random.bytes(1 << 20);
        ExecutorService threads = Executors.newFixedThreadPool(4);
        try {
            List<Future<byte[]>> received = new ArrayList<>();
            List<Future<?>> writers = new ArrayList<>();
            for (List<End> way : List.of(List.of(pair.client, pair.server), List.of(pair.server, pair.client))) {
                BlockingQueue<ByteBuffer> wire = new ArrayBlockingQueue<>(4);
                writers.add(threads.submit(() -> writeAll(way.get(0).engine, data, wire)));
                received.add(threads.submit(() -> readAll(way.get(1).engine, data.length, wire)));
            }
            for (int i = 0; i < 2; i++) {
                assertArrayEquals(data, received.get(i).get());
                assertEquals(Status.CLOSED, writers.get(i).get());
            }
        } finally {
            threads.shutdownNow();
        }
    }

    private static Status writeAll(TlsEngine engine, byte[] data, BlockingQueue<ByteBuffer> wire) throws Exception {
        ByteBuffer plaintext = ByteBuffer.wrap(data).limit(0);
        Status status = Status.OK;
        while (status == Status.OK) {
            if (plaintext.position() == data.length) {
                engine.closeOutbound();
            } else if (!plaintext.hasRemaining()) {
                plaintext.limit(plaintext.limit() + 1024);
                if (plaintext.limit() % 8192 == 0) {
                    engine.updateKeys();
                }
            }
            ByteBuffer record = ByteBuffer.allocate(2048);
            status = engine.wrap(plaintext, record);
            wire.put(record.flip());
        }
        return status;
    }

    private static byte[] readAll(TlsEngine engine, int size, BlockingQueue<ByteBuffer> wire) throws Exception {
        ByteBuffer plaintext = ByteBuffer.allocate(size + 64);
        Status status;
        do {
            status = engine.unwrap(wire.take(), plaintext);
        } while (status == Status.OK);
        return Arrays.copyOf(plaintext.array(), plaintext.position());
    }

    @Test
    void failingCipherLeavesNoPlaintextToSend() {
        // The JDK's GCM refuses to encrypt twice in a row with one key and nonce.
        TrafficSecret secret = new TrafficSecret(CipherSuite.TLS_AES_128_GCM_SHA256, Secret.take(new byte[32]));
        RecordWriter writer = new RecordWriter(RecordWriter.RECORDS_PER_KEY);
        writer.useKey(secret);
        writer.open();
        ByteBuffer[] plaintext = {ByteBuffer.wrap(new byte[] {1, 2, 3})};
        assertEquals(Status.OK, writer.write(plaintext, 0, 1, ByteBuffer.allocate(64)));
        writer.useKey(secret);
        plaintext[0].rewind();
        ByteBuffer network = ByteBuffer.allocate(64);
        assertThrows(IllegalStateException.class, () -> writer.write(plaintext, 0, 1, network));
        assertEquals(ByteBuffer.allocate(64), network);
    }
}
