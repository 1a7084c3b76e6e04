package org.qsvpn.kat.report;

import java.util.List;
import org.qsvpn.kat.suite.Tally;
import org.qsvpn.pqc.catalog.Kernels;

/**
 * The known answers on one twin.
 *
 * @param twin scalar or vector
 * @param kernels what each family really ran on
 */
public record TwinRun(String twin, List<Kernels.Choice> kernels, List<Tally> tallies) {
    /** Tells whether every family ran on the twin that was asked for. */
    public boolean ranAsAsked() {
        return kernels.stream().allMatch(choice -> choice.vector() == twin.equals("vector"));
    }

    /** Returns the sum of all tallies. */
    public Tally total() {
        return new Tally(
                "all",
                "all",
                "all",
                tallies.stream().mapToInt(Tally::passed).sum(),
                tallies.stream().mapToInt(Tally::failed).sum(),
                tallies.stream().mapToInt(Tally::leftOut).sum(),
                List.of());
    }
}
