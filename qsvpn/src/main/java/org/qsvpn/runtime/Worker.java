package org.qsvpn.runtime;

import java.io.IOException;
import org.qsvpn.log.Log;

/** A thread that the VPN cannot do without: if it fails, the VPN ends. */
abstract class Worker extends Thread {
    private final Inbox inbox;
    private final Log faults;

    Worker(String name, Inbox inbox, Log log) {
        super(name);
        this.inbox = inbox;
        faults = log.limited();
        setDaemon(true);
    }

    abstract void work() throws IOException;

    @Override
    public final void run() {
        try {
            work();
        } catch (IOException failure) {
            inbox.fail(failure);
        } catch (RuntimeException | Error failure) {
            inbox.fail(new IOException(describe(failure), failure));
        }
    }

    /** Reports a bug that spoiled one packet or one step, so that no peer can end the process through it. */
    final void survive(RuntimeException fault) {
        faults.error(describe(fault));
    }

    /** For the thread that met the fault. */
    static String describe(Throwable fault) {
        StackTraceElement[] trace = fault.getStackTrace();
        return "internal error in " + Thread.currentThread().getName() + ": " + fault
                + (trace.length == 0 ? "" : " at " + trace[0]);
    }

    /** Waits for the end even if interrupted, since descriptors are closed next. */
    final void awaitEnd() {
        boolean interrupted = false;
        while (isAlive()) {
            try {
                join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
