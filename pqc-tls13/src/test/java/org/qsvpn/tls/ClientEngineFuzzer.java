package org.qsvpn.tls;

import org.qsvpn.tls.internal.schedule.Side;

/** The Jazzer target for a client. */
public final class ClientEngineFuzzer {
    private ClientEngineFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        EngineFuzzing.run(Side.CLIENT, input);
    }
}
