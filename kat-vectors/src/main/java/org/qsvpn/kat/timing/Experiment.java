package org.qsvpn.kat.timing;

import java.security.GeneralSecurityException;

/**
 * One operation on inputs of two classes, fixed and random, whose times must not differ.
 *
 * @param leaky whether this is the control, whose times must differ
 */
record Experiment(String name, boolean leaky, Preparation preparation) {
    /** Makes a trial, untimed. Both classes must allocate alike, or the caches tell them apart. */
    interface Preparation {
        Trial prepare(Inputs inputs) throws GeneralSecurityException;
    }

    /** The timed part. Its result is kept, so that the compiler cannot drop the work. */
    interface Trial {
        Object run() throws GeneralSecurityException;
    }

    Experiment(String name, Preparation preparation) {
        this(name, false, preparation);
    }
}
