package org.qsvpn.tls;

import org.qsvpn.tls.internal.schedule.Side;

/** The Jazzer target for a server. */
public final class ServerEngineFuzzer {
    private ServerEngineFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        EngineFuzzing.run(Side.SERVER, input);
    }
}
