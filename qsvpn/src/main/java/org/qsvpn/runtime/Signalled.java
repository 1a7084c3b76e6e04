package org.qsvpn.runtime;

import org.qsvpn.management.Signal;

/** A signal has cut a wait short. */
final class Signalled extends Exception {
    private static final long serialVersionUID = 1;

    private final Signal signal;

    Signalled(Signal signal) {
        super(signal.name(), null, false, false);
        this.signal = signal;
    }

    Signal signal() {
        return signal;
    }
}
