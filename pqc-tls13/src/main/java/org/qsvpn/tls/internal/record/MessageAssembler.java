package org.qsvpn.tls.internal.record;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.message.HandshakeType;
import org.qsvpn.tls.internal.message.Message;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/** Joins fragments into handshake messages. Memory follows the bytes that came, never a length that was claimed. */
public final class MessageAssembler {
    private static final byte[] NOTHING = new byte[0];

    /** A key may change after these, so nothing may share their record's end (RFC 9846, 5.1). */
    private static final Set<HandshakeType> LAST_IN_RECORD = EnumSet.of(
            HandshakeType.CLIENT_HELLO, HandshakeType.SERVER_HELLO, HandshakeType.FINISHED, HandshakeType.KEY_UPDATE);

    private final int maxMessageSize;
    // Messages are views of this array, so the part before `start` is never written again.
    private byte[] buffer = NOTHING;
    private int start;
    private int end;

    MessageAssembler(int maxMessageSize) {
        this.maxMessageSize = maxMessageSize;
    }

    boolean isEmpty() {
        return start == end;
    }

    void append(ByteBuffer source, int from, int length) {
        if (length > buffer.length - end) {
            int held = end - start;
            buffer = Arrays.copyOfRange(buffer, start, start + Math.max(held + length, 2 * held));
            start = 0;
            end = held;
        }
        source.get(from, buffer, end, length);
        end += length;
    }

    /** Tells whether the next message is whole. Its type and size are checked as soon as they are known. */
    public boolean hasMessage(List<HandshakeType> expected) throws TlsException {
        if (isEmpty()) {
            return false;
        }
        HandshakeType type = type(expected);
        if (end - start < Message.HEADER_SIZE) {
            return false;
        }
        int limit = Math.min(type.maxSize(), maxMessageSize);
        if (bodySize() > limit) {
            throw new TlsException(
                    Reason.MESSAGE_TOO_LARGE,
                    "the peer's " + type + " has " + bodySize() + " bytes; the limit is " + limit);
        }
        return end - start - Message.HEADER_SIZE >= bodySize();
    }

    /** Removes the message that {@link #hasMessage} found. */
    public Message take(List<HandshakeType> expected) throws TlsException {
        int next = start + Message.HEADER_SIZE + bodySize();
        Message message = new Message(type(expected), Bytes.of(buffer).slice(start, next));
        start = next;
        if (isEmpty()) {
            clear();
        } else if (LAST_IN_RECORD.contains(message.type())) {
            throw new TlsException(
                    Reason.UNEXPECTED_MESSAGE,
                    "the peer's record goes on after " + message.type() + ", across a key change");
        }
        return message;
    }

    void clear() {
        buffer = NOTHING;
        start = 0;
        end = 0;
    }

    private HandshakeType type(List<HandshakeType> expected) throws TlsException {
        int code = buffer[start] & 0xFF;
        for (HandshakeType type : expected) {
            if (type.code() == code) {
                return type;
            }
        }
        throw new TlsException(
                Reason.UNEXPECTED_MESSAGE,
                "the peer sent " + HandshakeType.describe(code) + " where this side expects "
                        + expected.stream().map(Object::toString).collect(Collectors.joining(" or ")));
    }

    private int bodySize() {
        return (buffer[start + 1] & 0xFF) << 16 | (buffer[start + 2] & 0xFF) << 8 | (buffer[start + 3] & 0xFF);
    }
}
