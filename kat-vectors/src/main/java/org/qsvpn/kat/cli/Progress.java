package org.qsvpn.kat.cli;

import java.util.function.Consumer;

/** Shows the work in hand on one line of standard error. The launcher sets the property when that is a terminal. */
final class Progress implements Consumer<String>, AutoCloseable {
    static final String PROPERTY = "kat.terminal";

    private static final String CLEAR_LINE = "\r\033[K";

    private final boolean shown = Boolean.getBoolean(PROPERTY);
    private String last = "";

    @Override
    public void accept(String work) {
        if (shown && !work.equals(last)) {
            System.err.print(CLEAR_LINE + work);
            last = work;
        }
    }

    @Override
    public void close() {
        accept("");
    }
}
