package org.qsvpn.linux;

import java.io.IOException;

/** The systems whose structure layouts and numbers this package knows. */
public final class Platform {
    private Platform() {}

    /** Call before anything else here. */
    public static void require() throws IOException {
        String processor = System.getProperty("os.arch");
        if (!"Linux".equals(System.getProperty("os.name"))
                || !("amd64".equals(processor) || "aarch64".equals(processor))) {
            throw new IOException("the VPN runs only on Linux, on x86-64 or arm64");
        }
    }

    /** Links the C library on another thread. That is a sixth of a start, and can overlap with reading the keys. */
    public static void linkAhead() {
        Thread.ofPlatform().name("linking").daemon().start(() -> Libc.describe(Errno.EINVAL));
    }
}
