package org.qsvpn.runtime;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.qsvpn.peer.Engine;
import org.qsvpn.x509.Crl;

/** The thread for slow, regular chores: watching the CRL and saving the address pool. */
final class Housekeeper extends Worker implements AutoCloseable {

    private final Semaphore ended = new Semaphore(0);
    private final Machine machine;
    private final Engine engine;

    private final Optional<CrlWatch> crlWatch;
    private final Optional<LeaseFile> leaseFile;

    Housekeeper(Machine machine, Engine engine, Optional<CrlWatch> crlWatch, Optional<LeaseFile> leaseFile) {
        super("housekeeping", machine.inbox(), machine.log());
        this.machine = machine;
        this.engine = engine;
        this.leaseFile = leaseFile;

        this.crlWatch = crlWatch;
    }

    @Override
    void work() {
        try {
            do {
                try {
                    doChores();
                } catch (RuntimeException fault) {
                    survive(fault);
                }
            } while (!ended.tryAcquire(1, TimeUnit.SECONDS));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void doChores() {
        Optional<List<Crl>> changed = crlWatch.isPresent() ? crlWatch.get().poll() : Optional.empty();
        if (changed.isPresent()) {

            machine.control().execute(now -> engine.replaceCrls(changed.get(), now));
        }

        if (leaseFile.isPresent()) {
            leaseFile.get().saveIfDue(machine.control());
        }
    }

    @Override
    public void close() {
        ended.release();
        awaitEnd();
    }
}
