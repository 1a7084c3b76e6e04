package org.qsvpn.tls.psk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.regex.Pattern;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.message.Reader;
import org.qsvpn.tls.internal.message.Writer;
import org.qsvpn.tls.internal.words.Texts;
import org.qsvpn.tls.protocol.TlsException;

/** The names of keys and applications. They stand in URLs and logs as they are, and in identities after a length byte. */
final class Labels {
    static final String RULE = "1 to 64 letters, digits and . _ : @ -, starting with a letter or digit";

    private static final Pattern VALID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._:@-]{0,63}");

    private Labels() {}

    static boolean isValid(String label) {
        return VALID.matcher(label).matches();
    }

    static String require(String label, String kind) {
        if (!isValid(label)) {
            throw new IllegalArgumentException(kind + " has " + RULE + ", unlike \"" + Texts.printable(label) + "\"");
        }
        return label;
    }

    static List<String> require(List<String> labels, String kind) {
        List<String> copy = List.copyOf(labels);
        if (copy.isEmpty()) {
            throw new IllegalArgumentException(kind + " is needed");
        }
        copy.forEach(label -> require(label, kind));
        return copy;
    }

    static Writer write(String... labels) {
        Writer writer = new Writer();
        for (String label : labels) {
            writer.vector(1, Bytes.of(label.getBytes(ISO_8859_1)));
        }
        return writer;
    }

    /** Reads one, which has yet to be checked. */
    static String read(Reader identity) throws TlsException {
        return new String(identity.vector(1, 0).toArray(), ISO_8859_1);
    }
}
