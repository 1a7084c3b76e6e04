package org.qsvpn.tls;

import java.util.List;
import java.util.Locale;
import org.qsvpn.tls.internal.message.Texts;

/** The key exchanges. Later releases may add more. */
public enum NamedGroup {
    /** ML-KEM-768 with X25519 (RFC 10024): what browsers use. */
    X25519MLKEM768(0x11EC, "X25519MLKEM768"),
    /** P-256 with ML-KEM-768 (RFC 10024). */
    SECP256R1MLKEM768(0x11EB, "SecP256r1MLKEM768"),
    /** P-384 with ML-KEM-1024 (RFC 10024). */
    SECP384R1MLKEM1024(0x11ED, "SecP384r1MLKEM1024"),
    /** ML-KEM-512 alone. */
    MLKEM512(0x0200, "MLKEM512"),
    /** ML-KEM-768 alone. */
    MLKEM768(0x0201, "MLKEM768"),
    /** ML-KEM-1024 alone. */
    MLKEM1024(0x0202, "MLKEM1024"),
    /** P-384 with ML-KEM-768, on oqs-provider's private code point. */
    P384_MLKEM768(0x2F4C, "p384_mlkem768"),
    /** X25519 alone: classical. */
    X25519(0x001D, "X25519"),
    /** P-256 alone: classical. */
    SECP256R1(0x0017, "secp256r1"),
    /** P-384 alone: classical. */
    SECP384R1(0x0018, "secp384r1");

    private final int code;
    private final String standardName;

    NamedGroup(int code, String standardName) {
        this.code = code;
        this.standardName = standardName;
    }

    /**
     * Returns the group with this name, in any case. The curves also answer to {@code P-256}, {@code prime256v1} and
     * {@code P-384}.
     *
     * @throws IllegalArgumentException if there is none; the message lists the names
     */
    public static NamedGroup named(String name) {
        String wanted = switch (name.toLowerCase(Locale.ROOT)) {
            case "p-256", "prime256v1" -> "secp256r1";
            case "p-384" -> "secp384r1";
            default -> name.replaceFirst("(?i)^ML-KEM-", "MLKEM");
        };
        for (NamedGroup group : values()) {
            if (group.standardName.equalsIgnoreCase(wanted)) {
                return group;
            }
        }
        String hint = name.toLowerCase(Locale.ROOT).contains("kyber")
                ? "round-3 Kyber is obsolete and its successor is ML-KEM; "
                : "";
        throw new IllegalArgumentException("unknown TLS group \"" + Texts.printable(name) + "\": " + hint
                + "use one of " + Texts.join(List.of(values())));
    }

    /** Returns the code point. */
    public int code() {
        return code;
    }

    /** Returns the name that configuration files and other implementations use. */
    public String standardName() {
        return standardName;
    }

    /** Tells whether a component is meant to withstand a quantum computer. */
    public boolean isPostQuantum() {
        // IANA keeps the codes below 512 for elliptic curves and finite fields.
        return code >= 0x0200;
    }

    /** Tells whether IANA has not assigned the code point, so that another implementation may mean something else. */
    public boolean isPrivateUse() {
        return code >= 0x2F00;
    }

    @Override
    public String toString() {
        return standardName;
    }
}
