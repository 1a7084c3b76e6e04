package org.qsvpn.config;

import java.util.Optional;

/**
 * What a server demands of its clients.
 *
 * @param passwordRequired whether every client goes through the password check
 * @param passwordOptional whether that check also hears a client that sent no user name and password
 */
public record Authentication(
        ClientCertificate clientCertificate,
        boolean passwordRequired,
        boolean passwordOptional,
        boolean usernameAsCommonName,
        Optional<AuthTokens> tokens) {
    /** Whether a client has to show a certificate. */
    public enum ClientCertificate {
        REQUIRED,
        OPTIONAL,
        NONE
    }
}
