package org.qsvpn.pqc.internal.falcon;

import org.qsvpn.pqc.internal.Declassified;

/** Where a decision that was computed from secrets, without branches, becomes public. */
final class Verdict {
    private Verdict() {}

    /** Tells whether a mask is true. */
    @Declassified(
            value = "turns a finished mask into a boolean, which each caller declassifies with its own reason",
            scope = Declassified.Scope.BODY)
    static boolean isSet(int mask) {
        return mask != 0;
    }
}
