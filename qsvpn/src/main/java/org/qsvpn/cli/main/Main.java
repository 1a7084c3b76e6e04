package org.qsvpn.cli.main;

/** The {@code qsvpn} program. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.exit(Commands.run(arguments));
    }
}
