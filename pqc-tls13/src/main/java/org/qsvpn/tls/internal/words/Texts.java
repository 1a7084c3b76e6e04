package org.qsvpn.tls.internal.words;

import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/** Makes a peer's or a caller's words fit for an error message: printable, and of bounded length. */
public final class Texts {
    private static final int MAX_CHARACTERS = 255;
    private static final int MAX_ITEMS = 24;

    private Texts() {}

    /** Returns the start of {@code text}, with all but printable ASCII escaped. */
    public static String printable(String text) {
        StringBuilder out = new StringBuilder();
        for (int i = 0; i < Math.min(text.length(), MAX_CHARACTERS); i++) {
            char c = text.charAt(i);
            if (c >= ' ' && c <= '~') {
                out.append(c);
            } else {
                out.append("\\u").append(HexFormat.of().toHexDigits(c));
            }
        }
        return text.length() > MAX_CHARACTERS ? out + "..." : out.toString();
    }

    /** Returns the first items with commas between them, or "none". */
    public static String join(List<?> items) {
        if (items.isEmpty()) {
            return "none";
        }
        String first = items.stream()
                .limit(MAX_ITEMS)
                .map(item -> printable(item.toString()))
                .collect(Collectors.joining(", "));
        return items.size() > MAX_ITEMS ? first + " and " + (items.size() - MAX_ITEMS) + " more" : first;
    }

    /** Returns a code point as {@code 0x11EC}. */
    public static String code(int code) {
        return "0x" + HexFormat.of().withUpperCase().toHexDigits((short) code);
    }
}
