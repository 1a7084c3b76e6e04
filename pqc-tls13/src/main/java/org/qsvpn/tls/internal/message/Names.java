package org.qsvpn.tls.internal.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.tls.internal.words.Texts;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;
import org.qsvpn.x509.Name;

/** The extensions that carry names: of the server (RFC 6066), of protocols (RFC 7301) and of CAs. */
public final class Names {
    private static final int HOST_NAME = 0;
    private static final int MAX_HOST_LENGTH = 253;
    /** Leaves room for the other extensions in a block of 65,535 bytes. */
    private static final int MAX_AUTHORITIES_SIZE = 60_000;

    private Names() {}

    /** Returns a host name in lower case without its final dot, unless no host could have it. */
    public static Optional<String> normalHost(String host) {
        String name = host.endsWith(".") ? host.substring(0, host.length() - 1) : host;
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (c > 'z' || !(Character.isLetterOrDigit(c) || ".-_:".indexOf(c) >= 0)) {
                return Optional.empty();
            }
        }
        // Without empty labels a name is never "." or "..", whatever a call-back looks up by it.
        boolean hasEmptyLabel = ("." + name + ".").contains("..");
        return hasEmptyLabel || name.length() > MAX_HOST_LENGTH
                ? Optional.empty()
                : Optional.of(name.toLowerCase(Locale.ROOT));
    }

    public static String readServerName(Reader content) throws TlsException {
        Reader list = content.nested(2, 1);
        // No other type of name was ever defined, and a type may appear only once.
        if (list.number(1) != HOST_NAME) {
            throw list.malformed("holds something other than a host name");
        }
        String name = new String(list.vector(2, 1).toArray(), ISO_8859_1);
        list.end();
        return normalHost(name)
                .orElseThrow(() -> new TlsException(
                        Reason.ILLEGAL_PARAMETER,
                        "the client asks for \"" + Texts.printable(name) + "\", which is not a host name"));
    }

    public static void writeServerName(Writer content, String name) {
        content.nested(2, list -> list.number(1, HOST_NAME).vector(2, Bytes.of(name.getBytes(ISO_8859_1))));
    }

    public static List<String> readProtocols(Reader content) throws TlsException {
        List<String> protocols = new ArrayList<>();
        Reader list = content.nested(2, 2);
        while (list.hasMore()) {
            list.allowAnother(protocols.size());
            protocols.add(new String(list.vector(1, 1).toArray(), ISO_8859_1));
        }
        return protocols;
    }

    public static void writeProtocols(Writer content, List<String> protocols) {
        content.nested(2, list -> protocols.forEach(name -> list.vector(1, Bytes.of(name.getBytes(ISO_8859_1)))));
    }

    /** Reads the first names of a list that may be longer, up to {@code maxSize} bytes of them. */
    static List<Name> readAuthorities(Reader content, int maxSize) throws TlsException {
        List<Name> names = new ArrayList<>();
        Reader list = content.nested(2, 3);
        for (int count = 0, size = 0; list.hasMore(); count++) {
            Bytes name = list.vector(2, 1);
            size += name.length();
            try {
                if (count < Reader.MAX_ITEMS && size <= maxSize) {
                    names.add(Name.parse(name.toArray()));
                }
            } catch (EncodingException e) {
                // The list is only a hint, and a name that cannot be read issued none of our certificates.
            }
        }
        return names;
    }

    /** Adds certificate_authorities, unless there are none or too many. */
    static void putAuthorities(Extensions extensions, List<Name> authorities) {
        Writer list = new Writer();
        for (Name name : authorities) {
            list.vector(2, Bytes.of(name.encoded()));
        }
        Bytes names = list.toBytes();
        if (!names.isEmpty() && names.length() <= MAX_AUTHORITIES_SIZE) {
            extensions.put(ExtensionType.CERTIFICATE_AUTHORITIES, content -> content.vector(2, names));
        }
    }
}
