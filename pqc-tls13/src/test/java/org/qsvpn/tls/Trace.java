package org.qsvpn.tls;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.qsvpn.testing.Prerequisites;
import org.qsvpn.tls.internal.handshake.Config;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.message.HandshakeType;
import org.qsvpn.tls.internal.message.Message;

/** One of RFC 8448's example handshakes. */
public final class Trace {
    private final Map<String, String> values = new HashMap<>();

    public Trace(String name) throws IOException {
        List<String> lines = Files.readAllLines(file("transcripts.vec"));
        for (String line : lines.subList(lines.indexOf("[" + name + "]") + 1, lines.size())) {
            if (line.startsWith("[")) {
                break;
            }
            String[] parts = line.split("=", 2);
            if (parts.length == 2) {
                values.put(parts[0].trim(), parts[1].trim());
            }
        }
    }

    public static Path file(String name) {
        return Prerequisites.vectors("tls13/rfc8448").resolve(name);
    }

    /** Lets a test in another package start a connection in a state of its choosing. */
    public static Config config(TlsSettings settings) {
        return settings.config();
    }

    /** Returns a generator that gives out {@code pool}, and then zeros. */
    public static SecureRandom replaying(byte[] pool) {
        ByteBuffer left = ByteBuffer.wrap(pool);
        return new SecureRandom() {
            @Override
            public void nextBytes(byte[] bytes) {
                Arrays.fill(bytes, (byte) 0);
                left.get(bytes, 0, Math.min(bytes.length, left.remaining()));
            }
        };
    }

    public boolean has(String key) {
        return values.containsKey(key);
    }

    public byte[] get(String key) {
        return HexFormat.of().parseHex(values.get(key));
    }

    /** Returns the message in an unprotected record. */
    public Message message(HandshakeType type, String recordKey) {
        byte[] record = get(recordKey);
        return new Message(type, Bytes.of(record).slice(5, record.length));
    }
}
