package org.qsvpn.tls.protocol;

/** Whether a server asks for the client's certificate. */
public enum ClientAuth {
    /** It does not ask. */
    NONE,
    /** A client may show none. One that it shows must pass. */
    OPTIONAL,
    /** A client that shows none is refused. */
    REQUIRED
}
