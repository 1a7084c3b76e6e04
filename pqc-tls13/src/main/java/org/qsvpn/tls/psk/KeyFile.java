package org.qsvpn.tls.psk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.security.SecureRandom;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.Secret;
import org.qsvpn.tls.internal.schedule.SuiteHash;

/** The secrets of a key file. No error quotes the file, since a secret may stand where a name should. */
final class KeyFile implements Vault {
    static final int MAX_SIZE = 4 << 20;

    private static final int KEY_SIZE = 32;
    private static final String HEADING = "# A qsvpn pre-shared key. Keep it secret.\n";

    private final Map<String, Secret> secrets = new LinkedHashMap<>();

    private KeyFile() {}

    static Secret generate(String name) {
        byte[] start = (HEADING + name + " ").getBytes(ISO_8859_1);
        byte[] text = Arrays.copyOf(start, start.length + 2 * KEY_SIZE + 1);
        byte[] random = new byte[2 * KEY_SIZE];
        new SecureRandom().nextBytes(random);
        for (int i = 0; i < random.length; i++) {
            int digit = random[i] & 15;
            text[start.length + i] = (byte) ('0' + digit + (((9 - digit) >> 31) & ('a' - '0' - 10)));
        }
        Arrays.fill(random, (byte) 0);
        text[text.length - 1] = '\n';
        return Secret.take(text);
    }

    static KeyFile parse(byte[] saved) throws EncodingException {
        if (saved.length > MAX_SIZE) {
            throw malformed("a file of pre-shared keys has at most 4 MiB");
        }
        byte[] text = plain(saved);
        KeyFile file = new KeyFile();
        try {
            for (int start = 0, line = 1; start < text.length; line++) {
                int end = start;
                while (end < text.length && text[end] != '\n') {
                    end++;
                }
                file.addLine(text, start, end, line);
                start = end + 1;
            }
        } catch (EncodingException e) {
            file.close();
            throw e;
        } finally {
            Arrays.fill(text, (byte) 0);
        }
        if (file.secrets.isEmpty()) {
            throw malformed("it holds no pre-shared key");
        }
        return file;
    }

    /** Returns one byte for each character of UTF-8 or UTF-16, with blanks for a byte order mark, and LF for a lone CR. */
    private static byte[] plain(byte[] saved) {
        boolean littleEndian = saved.length > 1 && (saved[1] == 0 || (saved[0] == -1 && saved[1] == -2));
        boolean wide = littleEndian || (saved.length > 1 && (saved[0] == 0 || (saved[0] == -2 && saved[1] == -1)));
        byte[] text = wide ? new byte[saved.length / 2] : saved.clone();
        for (int i = 0; wide && i < text.length; i++) {
            int high = saved[2 * i + (littleEndian ? 1 : 0)];
            text[i] = high == 0 ? saved[2 * i + (littleEndian ? 0 : 1)] : (byte) (high == -2 ? ' ' : '?');
        }
        for (int i = 0; i < text.length; i++) {
            if (text[i] == '\r' && (i + 1 == text.length || text[i + 1] != '\n')) {
                text[i] = '\n';
            } else if (text[i] == (byte) 0xEF
                    && i + 2 < text.length
                    && text[i + 1] == (byte) 0xBB
                    && text[i + 2] == (byte) 0xBF) {
                Arrays.fill(text, i, i + 3, (byte) ' ');
            }
        }
        return text;
    }

    private void addLine(byte[] text, int from, int end, int line) throws EncodingException {
        int name = skip(text, from, end, true);
        if (name == end || text[name] == '#') {
            return;
        }
        int nameEnd = skip(text, name, end, false);
        int digits = skip(text, nameEnd, end, true);
        int digitsEnd = skip(text, digits, end, false);
        if (digitsEnd - digits != 2 * KEY_SIZE || skip(text, digitsEnd, end, true) != end) {
            throw notAKey(line);
        }
        String label = new String(text, name, nameEnd - name, ISO_8859_1);
        if (!Labels.isValid(label)) {
            throw malformed("line " + line + ": a key's name has " + Labels.RULE);
        }
        if (secrets.containsKey(label)) {
            throw malformed("line " + line + " repeats the name of an earlier key");
        }
        secrets.put(label, decode(text, digits, line));
    }

    private static int skip(byte[] text, int from, int end, boolean blanks) {
        int at = from;
        while (at < end && blanks == (text[at] == ' ' || text[at] == '\t' || text[at] == '\r')) {
            at++;
        }
        return at;
    }

    /** Decodes with masks, as the digits are secret. */
    private static Secret decode(byte[] text, int from, int line) throws EncodingException {
        byte[] key = new byte[KEY_SIZE];
        int valid = -1;
        for (int i = 0; i < 2 * KEY_SIZE; i++) {
            int digit = text[from + i] - '0';
            int letter = (text[from + i] | 0x20) - 'a';
            int isDigit = ~(digit | (9 - digit)) >> 31;
            int isLetter = ~(letter | (5 - letter)) >> 31;
            valid &= isDigit | isLetter;
            key[i >> 1] = (byte) ((key[i >> 1] << 4) | (digit & isDigit) | ((letter + 10) & isLetter));
        }
        if (valid == 0) {
            Arrays.fill(key, (byte) 0);
            throw notAKey(line);
        }
        return Secret.take(key);
    }

    private static EncodingException notAKey(int line) {
        return malformed("line " + line + " is no pre-shared key, which is a name and 64 hexadecimal digits");
    }

    private static EncodingException malformed(String problem) {
        return new EncodingException(EncodingException.Reason.MALFORMED, problem);
    }

    @Override
    public Set<String> names() {
        return secrets.keySet();
    }

    @Override
    public CompletableFuture<Secret> hmac(String name, byte[] message) {
        Secret secret = Objects.requireNonNull(secrets.get(name));
        return CompletableFuture.completedFuture(Secret.take(SuiteHash.SHA_256.hmac(secret, message)));
    }

    @Override
    public void close() {
        secrets.values().forEach(Secret::close);
    }
}
