package org.qsvpn.config;

import java.util.Optional;

/** A token that a server pushed, to be sent in place of the password. */
public record AuthToken(String value, Optional<String> user) {
    @Override
    public String toString() {
        return "AuthToken[hidden]";
    }
}
