package org.qsvpn.kat.suite;

import java.util.List;

/**
 * The score of one kind of case.
 *
 * @param source the vector file, or the publisher of a digest
 * @param notes why cases were left out, and the first few that failed
 */
public record Tally(String set, String mode, String source, int passed, int failed, int leftOut, List<String> notes) {
    /** Returns the cases that ran. */
    public int run() {
        return passed + failed;
    }
}
