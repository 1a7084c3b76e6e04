package org.qsvpn.pqc.internal.der;

/** Identifier octets. Nothing in X.509 or PKCS has a tag number above 30, so a tag is one byte. */
public final class Tag {
    public static final int BOOLEAN = 0x01;
    public static final int INTEGER = 0x02;
    public static final int BIT_STRING = 0x03;
    public static final int OCTET_STRING = 0x04;
    public static final int NULL = 0x05;
    public static final int OID = 0x06;
    public static final int ENUMERATED = 0x0a;
    public static final int UTF8_STRING = 0x0c;
    public static final int NUMERIC_STRING = 0x12;
    public static final int PRINTABLE_STRING = 0x13;
    public static final int TELETEX_STRING = 0x14;
    public static final int IA5_STRING = 0x16;
    public static final int UTC_TIME = 0x17;
    public static final int GENERALIZED_TIME = 0x18;
    public static final int VISIBLE_STRING = 0x1a;
    public static final int UNIVERSAL_STRING = 0x1c;
    public static final int BMP_STRING = 0x1e;
    public static final int SEQUENCE = 0x30;
    public static final int SET = 0x31;

    /** The bit that is set when the contents are themselves elements. */
    public static final int CONSTRUCTED = 0x20;

    /** The bits that hold the tag number. */
    public static final int NUMBER = 0x1f;

    private static final int CONTEXT = 0x80;

    private Tag() {}

    /** Returns the tag {@code [number]} of a field that holds plain bytes. */
    public static int primitive(int number) {
        return CONTEXT | number;
    }

    /** Returns the tag {@code [number]} of a field that holds elements. */
    public static int constructed(int number) {
        return CONTEXT | CONSTRUCTED | number;
    }

    static String describe(int tag) {
        if ((tag & 0xc0) == CONTEXT) {
            return "[" + (tag & NUMBER) + "]";
        }
        return switch (tag) {
            case BOOLEAN -> "BOOLEAN";
            case INTEGER -> "INTEGER";
            case BIT_STRING -> "BIT STRING";
            case OCTET_STRING -> "OCTET STRING";
            case NULL -> "NULL";
            case OID -> "OBJECT IDENTIFIER";
            case SEQUENCE -> "SEQUENCE";
            case SET -> "SET";
            default -> "tag 0x" + Integer.toHexString(tag);
        };
    }
}
