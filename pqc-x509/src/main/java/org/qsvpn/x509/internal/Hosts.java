package org.qsvpn.x509.internal;

import java.net.IDN;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** DNS names and IP literals. Nothing here asks a resolver. */
public final class Hosts {
    private static final int MAX_NAME_LENGTH = 253;
    private static final String OCTET = "(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])";
    private static final Pattern IPV4 = Pattern.compile(OCTET + "(?:\\." + OCTET + "){3}");
    private static final Pattern IPV6 = Pattern.compile("[0-9a-fA-F]{0,4}:[0-9a-fA-F:.]{1,43}");
    private static final Pattern DNS_NAME = Pattern.compile("(?:\\*\\.)?[\\w-]{1,63}(?:\\.[\\w-]{1,63})*");

    private Hosts() {}

    /** Returns the bytes of an IPv4 or IPv6 literal, the latter with or without brackets, or null if it is neither. */
    public static byte @Nullable [] address(String literal) {
        boolean bracketed = literal.startsWith("[") && literal.endsWith("]");
        String bare = bracketed ? literal.substring(1, literal.length() - 1) : literal;
        try {
            if (IPV4.matcher(literal).matches()) {
                return literal(literal);
            }
            return IPV6.matcher(bare).matches() ? literal("[" + bare + "]") : null;
        } catch (UnknownHostException e) {
            return null;
        }
    }

    private static byte[] literal(String text) throws UnknownHostException {
        return InetAddress.getAllByName(text)[0].getAddress();
    }

    /** Writes an address of 4 or 16 bytes. */
    public static String format(byte[] address) {
        try {
            return InetAddress.getByAddress(address).getHostAddress();
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("an address has 4 or 16 bytes", e);
        }
    }

    /**
     * Returns an ASCII name in lower case without a final dot, or null if it is not a DNS name. The first label may be
     * a wildcard. Whatever compares names goes through here, so that no spelling slips between two comparisons.
     */
    public static @Nullable String canonical(String name) {
        String bare = name.endsWith(".") ? name.substring(0, name.length() - 1) : name;
        return bare.length() <= MAX_NAME_LENGTH && DNS_NAME.matcher(bare).matches()
                ? bare.toLowerCase(Locale.ROOT)
                : null;
    }

    /** Like {@link #canonical}, for a name that a person typed and that may be internationalised. */
    public static @Nullable String canonicalTyped(String name) {
        try {
            return canonical(IDN.toASCII(name));
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    /** Tells whether a canonical pattern names a canonical host. A wildcard is one whole label, above two others. */
    public static boolean matches(String pattern, String host) {
        if (!pattern.startsWith("*.")) {
            return pattern.equals(host);
        }
        return pattern.indexOf('.', 2) > 0 && parent(pattern).equals(parent(host));
    }

    /** Returns a name without its first label. */
    public static String parent(String name) {
        int dot = name.indexOf('.');
        return dot < 0 ? "" : name.substring(dot + 1);
    }
}
