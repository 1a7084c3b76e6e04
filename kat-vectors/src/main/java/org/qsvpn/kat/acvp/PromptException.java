package org.qsvpn.kat.acvp;

import java.security.GeneralSecurityException;

/** A prompt cannot be answered. The message names the place and the cause. */
public final class PromptException extends GeneralSecurityException {
    private static final long serialVersionUID = 1L;

    PromptException(String message) {
        super(message);
    }
}
