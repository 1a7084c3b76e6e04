package org.qsvpn.x509.path;

import org.qsvpn.x509.Certificate;

/** The work that one validation may cause. Once any part is spent, every later call throws too. */
final class Budget {
    private final Certificate leaf;
    private int steps = 1000;
    private int signatures = 100;
    private long nameComparisons = 250_000;

    Budget(Certificate leaf) {
        this.leaf = leaf;
    }

    void step() throws PathException {
        steps--;
        check();
    }

    void signature() throws PathException {
        signatures--;
        check();
    }

    void nameComparisons(long count) throws PathException {
        nameComparisons -= count;
        check();
    }

    private void check() throws PathException {
        if (steps < 0 || signatures < 0 || nameComparisons < 0) {
            String limit = steps < 0 ? "1000 steps" : signatures < 0 ? "100 signatures" : "250,000 name comparisons";
            throw new PathException(
                    PathException.Reason.LIMIT_EXCEEDED, leaf, "the search for its path takes more than " + limit);
        }
    }
}
