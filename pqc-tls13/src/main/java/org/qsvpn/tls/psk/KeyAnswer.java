package org.qsvpn.tls.psk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.Secret;
import org.qsvpn.tls.internal.words.Texts;
import org.qsvpn.tls.protocol.ExternalPsk;

/** The JSON that a key manager sends. Its strings are decoded where they lie, so that wiping the body wipes the key. */
final class KeyAnswer {
    private static final int MAX_DEPTH = 16;
    private static final int MAX_COMPLAINT_SIZE = 200;

    /** What is wrong with an answer. It never quotes it. */
    static final class Nonsense extends Exception {
        private static final long serialVersionUID = 1L;

        Nonsense(String problem) {
            super(problem);
        }
    }

    private record Span(int from, int to) {}

    private final byte[] body;
    private final int length;

    /** By path, such as {@code /keys/0/key}. */
    private final Map<String, Span> strings = new HashMap<>();

    private int at;

    KeyAnswer(byte[] body, int length) {
        this.body = body;
        this.length = length;
    }

    QkdKey key(@Nullable String wantedId) throws Nonsense {
        parse();
        Span id = strings.get("/keys/0/key_ID");
        Span key = strings.get("/keys/0/key");
        if (id == null || key == null) {
            throw new Nonsense("its answer holds no key");
        }
        if (!Labels.isValid(text(id)) || (wantedId != null && !wantedId.equalsIgnoreCase(text(id)))) {
            throw new Nonsense("the key's id is malformed, or not the one asked for");
        }
        byte[] encoded = Arrays.copyOfRange(body, key.from, key.to);
        try {
            Secret secret = Secret.take(Base64.getDecoder().decode(encoded));
            if (secret.length() < ExternalPsk.MIN_KEY_SIZE) {
                secret.close();
                throw new Nonsense("the key has fewer than 256 bits");
            }
            return new QkdKey(text(id), secret);
        } catch (IllegalArgumentException e) {
            throw new Nonsense("the key is not base 64");
        } finally {
            Arrays.fill(encoded, (byte) 0);
        }
    }

    /** Returns the words of an error, with a comma before them, or nothing. */
    String complaint() {
        try {
            parse();
        } catch (Nonsense e) {
            return "";
        }
        Span message = strings.get("/message");
        return message == null
                ? ""
                : ", "
                        + Texts.printable(
                                text(new Span(message.from, Math.min(message.to, message.from + MAX_COMPLAINT_SIZE))));
    }

    private void parse() throws Nonsense {
        value("", 0);
        skipBlanks();
        require(at == length);
    }

    private void value(String path, int depth) throws Nonsense {
        require(depth < MAX_DEPTH);
        if (take('"')) {
            require(strings.put(path, string()) == null);
        } else if (take('{')) {
            for (int count = 0; !take('}'); count++) {
                require((count == 0 || take(',')) && take('"'));
                String name = text(string()).replace('/', '?');
                require(take(':'));
                value(path + "/" + name, depth + 1);
            }
        } else if (take('[')) {
            for (int count = 0; !take(']'); count++) {
                require(count == 0 || take(','));
                value(path + "/" + count, depth + 1);
            }
        } else {
            // A number, true, false or null, none of which is used.
            int start = at;
            while (at < length && "0123456789+-.Eaeflnrstu".indexOf(body[at]) >= 0) {
                at++;
            }
            require(at > start);
        }
    }

    /** Some writers escape the slash, plus and equals signs of base 64. */
    private Span string() throws Nonsense {
        int from = at;
        int to = at;
        for (int c = next(); c != '"'; c = next()) {
            if (c == '\\') {
                c = next();
                if (c == 'u') {
                    c = 0;
                    for (int i = 0; i < 4; i++) {
                        c = (c << 4) | Character.digit(next(), 16);
                    }
                    require(c >= 0);
                } else if (c != '"' && c != '\\' && c != '/') {
                    c = ' ';
                }
            }
            body[to++] = (byte) (c < 0x80 ? c : '?');
        }
        return new Span(from, to);
    }

    private int next() throws Nonsense {
        require(at < length);
        return body[at++] & 0xFF;
    }

    private boolean take(char wanted) {
        skipBlanks();
        boolean found = at < length && body[at] == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private void skipBlanks() {
        while (at < length && " \t\r\n".indexOf(body[at]) >= 0) {
            at++;
        }
    }

    private String text(Span span) {
        return new String(body, span.from, span.to - span.from, ISO_8859_1);
    }

    private static void require(boolean wellFormed) throws Nonsense {
        if (!wellFormed) {
            throw new Nonsense("its answer is not JSON");
        }
    }
}
