package org.qsvpn.tls.internal.schedule;

/** An end of a connection. */
public enum Side {
    CLIENT,
    SERVER;

    /** Returns "client" or "server". */
    @Override
    public String toString() {
        return this == CLIENT ? "client" : "server";
    }
}
