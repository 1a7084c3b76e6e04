package org.qsvpn.pqc.internal;

import java.security.SecureRandom;

/** The generator for callers who bring none. It is made on first use. */
public final class SystemRandom {
    /** The platform's default generator. */
    public static final SecureRandom INSTANCE = new SecureRandom();

    private SystemRandom() {}
}
