package org.qsvpn.tls;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.qsvpn.tls.internal.message.HandshakeType;
import org.qsvpn.tls.internal.message.Writer;
import org.qsvpn.tls.internal.schedule.Side;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/** In every state of both engines: every other message, and the right one cut short, padded, oversized or left out. */
class WrongMessageTest {
    /** All assigned types up to message_hash, those of older versions too, and an unassigned one. */
    private static final int[] TYPES = {0, 1, 2, 3, 4, 5, 6, 8, 11, 12, 13, 14, 15, 16, 20, 21, 22, 24, 25, 99, 254};

    /** The place of one honest message: the state in which its receiver awaits it. */
    record Place(Scenario scenario, Side receiver, int index, Item honest, Set<Integer> allowed) {
        /** Runs the scenario with {@code editor} applied to that message, and returns its receiver. */
        End run(Relay.Editor editor) {
            Pair pair = scenario.pair();
            Relay relay = receiver == Side.CLIENT ? pair.toClient : pair.toServer;
            relay.edit(item -> relay.seen.size() == index + 1 ? editor.edit(item) : List.of(item));
            Scenario.play(pair);
            return receiver == Side.CLIENT ? pair.client : pair.server;
        }

        boolean isAfterHandshake() {
            return honest.epoch() > 1;
        }

        @Override
        public String toString() {
            return scenario + ": the " + receiver + " awaits " + honest + " as item " + index;
        }
    }

    /** Returns each distinct place once: those that follow the same messages in another scenario are the same state. */
    static List<Place> places() {
        Map<List<Object>, Place> places = new LinkedHashMap<>();
        for (Scenario scenario : Scenario.values()) {
            Pair pair = scenario.pair();
            Scenario.play(pair);
            assertEquals("datadata", pair.client.text() + pair.server.text());
            for (Side receiver : Side.values()) {
                List<Item> seen = receiver == Side.CLIENT ? pair.toClient.seen : pair.toServer.seen;
                int previous = -1;
                for (int i = 0; i < seen.size(); i++) {
                    Item item = seen.get(i);
                    if (item.contentType() == Item.HANDSHAKE) {
                        boolean resumedHello = scenario == Scenario.RESUMED && item.epoch() == 0;
                        boolean retryRequest = scenario == Scenario.RETRIED && i == 0;
                        places.putIfAbsent(
                                List.of(receiver, previous, item.type(), resumedHello, retryRequest),
                                new Place(scenario, receiver, i, item, allowed(receiver, previous, item)));
                        previous = item.type();
                    }
                }
            }
        }
        assertEquals(
                EnumSet.allOf(HandshakeType.class).size(),
                places.values().stream()
                        .map(place -> place.honest.type())
                        .distinct()
                        .count());
        return List.copyOf(places.values());
    }

    /** RFC 9846, A.1 and A.2, with RFC 8879. */
    private static Set<Integer> allowed(Side receiver, int previous, Item honest) {
        return switch (honest.type()) {
            case 11, 13, 25 -> receiver == Side.CLIENT && previous == 8 ? Set.of(11, 13, 25) : Set.of(11, 25);
            case 4, 24 -> receiver == Side.CLIENT ? Set.of(4, 24) : Set.of(24);
            default -> Set.of(honest.type());
        };
    }

    @ParameterizedTest
    @MethodSource("places")
    void refusesEveryOtherMessage(Place place) {
        for (int type : TYPES) {
            if (!place.allowed.contains(type)) {
                End end = place.run(item -> List.of(Item.message(item.epoch(), type, item.body()), item));
                Pair.assertSays(
                        "the peer sent " + HandshakeType.describe(type) + " where",
                        refused(place, end, Reason.UNEXPECTED_MESSAGE, 10));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("places")
    void refusesTruncatedMessage(Place place) {
        int size = place.honest.body().length();
        for (int kept : new HashSet<>(List.of(0, Math.min(1, size - 1), size / 2, size - 1))) {
            End end = place.run(item -> List.of(item.withBody(item.body().slice(0, kept))));
            Pair.assertSays("is truncated", refused(place, end, Reason.MALFORMED, 50));
        }
    }

    @ParameterizedTest
    @MethodSource("places")
    void refusesTrailingByte(Place place) {
        End end = place.run(item -> List.of(
                item.withBody(new Writer().bytes(item.body()).number(1, 0).toBytes())));
        boolean fixedSize = place.honest.is(HandshakeType.FINISHED) || place.honest.is(HandshakeType.KEY_UPDATE);
        refused(place, end, fixedSize ? Reason.MESSAGE_TOO_LARGE : Reason.MALFORMED, 50);
    }

    @ParameterizedTest
    @MethodSource("places")
    void refusesOversizedMessageAtItsHeader(Place place) {
        End end = place.run(item -> List.of(Item.of(item.epoch(), Item.HANDSHAKE, item.type(), 0x08, 0x00, 0x01)));
        Pair.assertSays("524289 bytes; the limit is", refused(place, end, Reason.MESSAGE_TOO_LARGE, 50));
    }

    @ParameterizedTest
    @MethodSource("places")
    void neverConnectsWhenAHandshakeMessageIsLeftOutAlteredOrRepeated(Place place) {
        if (place.isAfterHandshake()) {
            assertTrue(place.run(item -> List.of()).engine.session().isPresent());
            return;
        }
        assertEquals(Optional.empty(), place.run(item -> List.of()).engine.session());
        assertEquals(
                Optional.empty(),
                place.run(item -> List.of(item.withLastBitFlipped())).engine.session());
        End repeated = place.run(item -> List.of(item, item));
        assertTrue(repeated.engine.failure().isPresent());
        assertEquals("", repeated.text());
    }

    @ParameterizedTest
    @MethodSource("places")
    void refusesRecordsOfTheWrongKind(Place place) {
        Item changeCipherSpec = Item.of(0, Item.CHANGE_CIPHER_SPEC, 1);
        Item data = Item.of(place.honest.epoch(), Item.DATA, 'x');
        List<Relay.Editor> editors = new ArrayList<>(List.of(
                item -> List.of(Item.of(item.epoch(), Item.HANDSHAKE), item),
                item -> List.of(Item.of(item.epoch(), 24, 1), item),
                item -> List.of(Item.of(0, Item.CHANGE_CIPHER_SPEC, 2), item),
                item -> List.of(item.withContent(item.content().slice(0, 2)), changeCipherSpec),
                item -> List.of(item.withContent(item.content().slice(0, 2)), data)));
        if (place.honest.epoch() > 0) {
            editors.add(item -> List.of(Item.of(item.epoch(), Item.CHANGE_CIPHER_SPEC, 1), item));
            editors.add(item -> List.of(new Item(0, Item.HANDSHAKE, item.content())));
        }
        boolean first = place.receiver == Side.SERVER && place.index == 0;
        if (place.isAfterHandshake() || first) {
            editors.add(item -> List.of(changeCipherSpec, item));
        }
        if (!place.isAfterHandshake()) {
            editors.add(item -> List.of(data, item));
        }
        for (Relay.Editor editor : editors) {
            End end = place.run(editor);
            boolean unknownFirstRecord = place.index == 0 && editors.indexOf(editor) == 1;
            refused(place, end, unknownFirstRecord ? Reason.NOT_TLS : Reason.UNEXPECTED_MESSAGE, 10);
            assertFalse(end.text().contains("x"));
        }
    }

    @ParameterizedTest
    @MethodSource("places")
    void refusesAMessageThatSpansAKeyChange(Place place) {
        End end = place.run(item -> List.of(item.withContent(
                new Writer().bytes(item.content()).number(1, 99).toBytes())));
        boolean beforeKeyChange = Set.of(1, 2, 20, 24).contains(place.honest.type());
        Pair.assertSays(
                beforeKeyChange ? "across a key change" : "type 99",
                refused(place, end, Reason.UNEXPECTED_MESSAGE, 10));
    }

    private static TlsException refused(Place place, End end, Reason reason, int alert) {
        TlsException failure = end.assertFailed(reason);
        assertEquals(OptionalInt.of(alert), failure.alert());
        assertEquals(place.isAfterHandshake(), end.engine.session().isPresent());
        return failure;
    }
}
