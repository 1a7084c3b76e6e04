package org.qsvpn.runtime;

import java.io.IOException;
import java.util.concurrent.Semaphore;
import org.qsvpn.linux.PacketDevice;
import org.qsvpn.log.Log;
import org.qsvpn.peer.DataPath;

/** The thread for one queue of the device. Another thread may relieve it; only one reads at a time, so order is kept. */
final class DeviceReader extends Worker {
    /** Under unbroken load, how often the clock is read and half-full batches are sent. */
    private static final int PACKETS_PER_TURN = 512;

    private final PacketDevice.Reader source;
    private final Conveyor own;
    private final byte[] buffer = Conveyor.newBuffer(DataPath.MAX_PACKET);
    private final Load load = new Load();
    private final Semaphore duty = new Semaphore(1);
    private volatile boolean finished;

    DeviceReader(PacketDevice.Reader source, int queue, Conveyor own, Inbox inbox, Log log) {
        super("device-" + queue, inbox, log);
        this.source = source;
        this.own = own;
    }

    @Override
    void work() throws IOException {
        try {
            while (source.await()) {
                duty.acquireUninterruptibly();
                boolean more = !finished;
                while (more) {
                    more = turn(own, System.nanoTime());
                }
                duty.release();
            }
        } finally {
            own.abandon();
        }
    }

    /** For the thread that has relieved this one. It reads until the device is empty, or this one is there to go on. */
    void standIn(Conveyor conveyor, long now) throws IOException {
        boolean more;
        do {
            more = turn(conveyor, now);
        } while (more && !duty.hasQueuedThreads());
        load.addTurn(now, System.nanoTime());
    }

    /** Returns whether the device may hold more. */
    private boolean turn(Conveyor conveyor, long now) throws IOException {
        int packets = 0;
        for (int length;
                packets < PACKETS_PER_TURN && (length = source.next(buffer, Conveyor.START, DataPath.MAX_PACKET)) > 0;
                packets++) {
            conveyor.fromDevice(buffer, Conveyor.START, length, now);
        }
        conveyor.flush();
        load.add(packets, now);
        return packets == PACKETS_PER_TURN;
    }

    PacketDevice.Reader source() {
        return source;
    }

    boolean isLight(long now) {
        return load.isLight(now);
    }

    /** Gives the caller the duty until it calls {@link #resume}. False if this thread is at work, or has to wait itself. */
    boolean relieve() {
        return source.descriptor() >= 0 && !finished && duty.tryAcquire();
    }

    void resume() {
        duty.release();
    }

    /** Waits for the end, once the device is stopped. */
    void finish() {
        finished = true;
        duty.release();
        awaitEnd();
    }
}
