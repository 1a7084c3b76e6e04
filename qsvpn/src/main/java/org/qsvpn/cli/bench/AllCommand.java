package org.qsvpn.cli.bench;

import java.util.List;
import org.qsvpn.bench.Part;
import org.qsvpn.bench.Plan;
import org.qsvpn.bench.algorithms.AlgorithmsPart;
import org.qsvpn.bench.handshakes.HandshakesPart;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code qsvpn bench all}. */
@Command(
        name = "all",
        mixinStandardHelpOptions = true,
        description = "Runs algorithms, handshakes, network and tunnel. Without root it leaves out the last two.",
        footerHeading = "%nExample:%n",
        footer = "  sudo qsvpn bench all --quick --label laptop --out results")
final class AllCommand extends MeasuringCommand {
    @Mixin
    private LinkOptions link = new LinkOptions();

    @Mixin
    private PeerOptions peer = new PeerOptions();

    @Override
    List<Part> parts(Plan plan) {
        return List.of(new AlgorithmsPart(plan), new HandshakesPart(plan, null), link.part(plan), peer.part(plan));
    }
}
