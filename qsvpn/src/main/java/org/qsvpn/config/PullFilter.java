package org.qsvpn.config;

/** What a client does with pushed options that begin with {@code prefix}. The first match counts. */
public record PullFilter(Action action, String prefix) {
    /** Rejecting an option gives up the connection. */
    public enum Action {
        ACCEPT,
        IGNORE,
        REJECT
    }
}
