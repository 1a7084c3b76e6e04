package org.qsvpn.tls;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.message.ExtensionType;
import org.qsvpn.tls.internal.message.Extensions;
import org.qsvpn.tls.internal.message.HandshakeType;
import org.qsvpn.tls.internal.message.Writer;
import org.qsvpn.tls.internal.schedule.Side;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/**
 * Fuzzes one engine with a peer that holds the keys. The input picks a {@link Scenario}, and then edits the messages of
 * an honest peer in the clear, so that it reaches the encrypted ones too.
 *
 * <p>An input is the scenario's number, then edits: the item's number, an operation, a 2-byte offset, and a byte string
 * with a 1-byte length.
 */
final class EngineFuzzing {
    /** More than a peer sends in any scenario. */
    private static final int ITEMS = 12;

    private enum Operation {
        OVERWRITE,
        FLIP,
        INSERT,
        CUT,
        REPLACE_BODY,
        REPLACE_EXTENSION,
        MESSAGE_BEFORE,
        RECORD_BEFORE,
        RAW_BYTES_BEFORE,
        SPLIT,
        REPEAT,
        DROP
    }

    private record Edit(int item, Operation operation, int offset, Bytes data) {}

    private EngineFuzzing() {}

    static void run(Side victimSide, byte[] input) {
        ByteBuffer in = ByteBuffer.wrap(input);
        Scenario scenario = pick(Scenario.values(), input.length == 0 ? 0 : in.get());
        List<Edit> edits = new ArrayList<>();
        while (in.remaining() >= 5 && edits.size() < 6) {
            int item = (in.get() & 0xFF) % ITEMS;
            Operation operation = pick(Operation.values(), in.get());
            int offset = in.getChar();
            int length = in.get() & 0xFF;
            byte[] data = new byte[Math.min(length, in.remaining())];
            in.get(data);
            edits.add(new Edit(item, operation, offset, Bytes.of(data)));
        }

        Pair pair = scenario.pair();
        End victim = victimSide == Side.CLIENT ? pair.client : pair.server;
        Relay relay = victimSide == Side.CLIENT ? pair.toClient : pair.toServer;
        Writer honest = new Writer();
        Writer delivered = new Writer();
        relay.edit(original -> {
            List<Item> items = new ArrayList<>(List.of(original));
            for (Edit edit : edits) {
                if (edit.item == relay.seen.size() - 1 && !items.isEmpty()) {
                    items.addAll(apply(edit, items.remove(items.size() - 1), victim));
                }
            }
            noteHandshake(original, honest);
            items.forEach(item -> noteHandshake(item, delivered));
            return items;
        });
        Scenario.play(pair);

        for (End end : List.of(pair.client, pair.server)) {
            end.engine.failure().ifPresent(failure -> checkFailure(end, failure));
        }
        Bytes expected = honest.toBytes();
        Bytes got = delivered.toBytes();
        boolean sawRawBytes = edits.stream().anyMatch(edit -> edit.operation == Operation.RAW_BYTES_BEFORE);
        if (victim.engine.session().isEmpty()) {
            assertEquals("", victim.text(), "data before the handshake was done");
        } else if (!sawRawBytes) {
            assertTrue(
                    got.length() >= expected.length()
                            && got.slice(0, expected.length()).equals(expected),
                    "an altered handshake succeeded");
        }
    }

    private static <T> T pick(T[] choices, int number) {
        return choices[Math.floorMod(number, choices.length)];
    }

    private static void noteHandshake(Item item, Writer transcript) {
        if (item.contentType() == Item.HANDSHAKE && item.epoch() < 2) {
            transcript.bytes(item.content());
        }
    }

    private static void checkFailure(End end, TlsException failure) {
        if (failure.reason() == Reason.INTERNAL_ERROR) {
            throw new AssertionError("bad input caused an internal error", failure);
        }
        assertTrue(failure.getMessage().chars().noneMatch(Character::isISOControl), failure.getMessage());
        end.assertFailed(failure.reason());
    }

    private static List<Item> apply(Edit edit, Item item, End victim) {
        Bytes content = item.content();
        int at = edit.offset % (content.length() + 1);
        Bytes before = content.slice(0, at);
        Bytes after = content.slice(Math.min(content.length(), at + edit.data.length()), content.length());
        return switch (edit.operation) {
            case OVERWRITE -> List.of(item.withContent(join(before, edit.data, after)));
            case FLIP -> List.of(item.withContent(flip(content, at, edit.data)));
            case INSERT -> List.of(reframe(item, join(before, edit.data, content.slice(at, content.length()))));
            case CUT -> List.of(reframe(item, edit.data.isEmpty() ? before : join(before, after)));
            case REPLACE_BODY -> List.of(item.type() < 0 ? item.withContent(edit.data) : item.withBody(edit.data));
            case REPLACE_EXTENSION -> replaceExtension(item, edit);
            case MESSAGE_BEFORE -> List.of(Item.message(item.epoch(), edit.offset & 0x1F, edit.data), item);
            case RECORD_BEFORE -> List.of(new Item(edit.offset >> 8 & 3, 20 + (edit.offset & 3), edit.data), item);
            case RAW_BYTES_BEFORE -> {
                victim.receive(edit.data.toArray());
                yield List.of(item);
            }
            case SPLIT -> List.of(item.withContent(before), item.withContent(content.slice(at, content.length())));
            case REPEAT -> Collections.nCopies(2 + edit.offset % 70, item);
            case DROP -> List.of();
        };
    }

    /** Keeps the lengths around a hello's extension right, so that its own parser gets the bytes. */
    private static List<Item> replaceExtension(Item item, Edit edit) {
        ExtensionType type = pick(ExtensionType.values(), edit.offset);
        Consumer<Extensions> change = edit.offset < 0x8000
                ? extensions -> extensions.put(type, content -> content.bytes(edit.data))
                : extensions -> extensions.remove(type);
        try {
            if (item.content().length() < 4 || item.epoch() > 0) {
                return List.of(item);
            }
            return (item.is(HandshakeType.CLIENT_HELLO) ? Hellos.client(change) : Hellos.server(change)).edit(item);
        } catch (TlsException notAHello) {
            return List.of(item);
        }
    }

    private static Item reframe(Item item, Bytes content) {
        Item changed = item.withContent(content);
        return changed.type() < 0 || content.length() < 4 ? changed : changed.withBody(changed.body());
    }

    private static Bytes flip(Bytes content, int at, Bytes mask) {
        byte[] bytes = content.toArray();
        byte[] bits = mask.toArray();
        for (int i = 0; i < bits.length && at + i < bytes.length; i++) {
            bytes[at + i] ^= bits[i];
        }
        return Bytes.of(bytes);
    }

    private static Bytes join(Bytes... parts) {
        Writer joined = new Writer();
        Stream.of(parts).forEach(joined::bytes);
        return joined.toBytes();
    }
}
