package org.qsvpn.x509.internal;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** Makes other people's text safe to print on one line. */
public final class Printable {
    private static final HexFormat ESCAPES = HexFormat.of().withPrefix("\\").withUpperCase();

    private Printable() {}

    /** Writes each control, invisible or line-breaking character as {@code \XX} for each of its UTF-8 bytes. */
    public static String of(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        text.codePoints().forEach(c -> {
            if (isHidden(c)) {
                safe.append(ESCAPES.formatHex(Character.toString(c).getBytes(StandardCharsets.UTF_8)));
            } else {
                safe.appendCodePoint(c);
            }
        });
        return safe.toString();
    }

    private static boolean isHidden(int c) {
        return switch (Character.getType(c)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR,
                    Character.SURROGATE -> true;
            default -> false;
        };
    }
}
