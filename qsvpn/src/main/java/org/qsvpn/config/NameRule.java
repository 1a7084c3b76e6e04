package org.qsvpn.config;

/** The name that {@code verify-x509-name} demands of the peer. */
public record NameRule(Kind kind, String value) {
    /** What the value is compared with. */
    public enum Kind {
        SUBJECT,
        NAME,
        NAME_PREFIX
    }

    /** Takes the subject in the certificate's own order, as in "C=US, O=Example, CN=server". */
    public boolean matches(String subject, String commonName) {
        return switch (kind) {
            case SUBJECT -> subject.equals(value);
            case NAME -> commonName.equals(value);
            case NAME_PREFIX -> commonName.startsWith(value);
        };
    }
}
