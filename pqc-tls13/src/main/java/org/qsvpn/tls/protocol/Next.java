package org.qsvpn.tls.protocol;

/** What an engine needs. Where several apply, the earliest is given. */
public enum Next {
    /** Call {@code work()}. This lasts until that call returns. */
    WORK,
    /** Call {@code wrap}: a handshake record, ticket, KeyUpdate or alert is queued. */
    SEND,
    /** The handshake is paused for a call-back's answer; see {@code awaited()}. */
    WAIT,
    /** Call {@code unwrap}: the handshake needs the peer's next record. */
    RECEIVE,
    /** Nothing: the handshake is done, and at least one direction is open. */
    OPEN,
    /** Nothing, for good: the connection has failed or is closed both ways. */
    CLOSED
}
