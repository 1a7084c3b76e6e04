package org.qsvpn.runtime;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.qsvpn.linux.PacketDevice;
import org.qsvpn.log.Log;
import org.qsvpn.peer.DataPath;
import org.qsvpn.peer.Engine;

/** An engine at work: its control thread, and a thread for each queue of the device. Transports plug into it. */
final class Machine implements AutoCloseable {
    /** Under unbroken load, how often the clock is read and half-full batches are sent. */
    private static final int PACKETS_PER_TURN = 512;

    private final Engine engine;
    private final PacketDevice device;
    private final Inbox inbox;
    private final Log log;
    private final ControlLoop control;
    private final List<Worker> readers = new ArrayList<>();

    /** The outbox is the one that the engine's host sends through. */
    Machine(Engine engine, Outbox outbox, PacketDevice device, Inbox inbox, Log log) {
        this.engine = engine;
        this.device = device;
        this.inbox = inbox;
        this.log = log;
        control = new ControlLoop(engine, outbox, inbox, log);
    }

    void start() {
        control.start();
        for (int queue = 0; queue < device.queues(); queue++) {
            readers.add(new DeviceReader(queue));
            readers.getLast().start();
        }
    }

    ControlLoop control() {
        return control;
    }

    Inbox inbox() {
        return inbox;
    }

    Log log() {
        return log;
    }

    /** Writing to the queue of the same number makes the kernel send a flow's answers back through it. */
    Conveyor newConveyor(Worker owner, int queue) {
        return new Conveyor(owner, engine, control, device.writer(queue % device.queues()), queue);
    }

    /** Tells the peers and ends the threads. Transports must stay open until this returns. */
    @Override
    public void close() {
        control.finish();
        device.stop();
        for (Worker reader : readers) {
            reader.awaitEnd();
        }
    }

    private final class DeviceReader extends Worker {
        private final int queue;

        DeviceReader(int queue) {
            super("device-" + queue, inbox, log);
            this.queue = queue;
        }

        @Override
        void work() throws IOException {
            PacketDevice.Reader reader = device.reader(queue);
            Conveyor conveyor = newConveyor(this, queue);
            byte[] buffer = Conveyor.newBuffer(DataPath.MAX_PACKET);
            while (reader.await()) {
                boolean more = true;
                while (more) {
                    more = turn(reader, conveyor, buffer);
                }
            }
        }

        /** Returns whether the device may hold more. */
        private boolean turn(PacketDevice.Reader reader, Conveyor conveyor, byte[] buffer) throws IOException {
            long now = System.nanoTime();
            int packets = 0;
            for (int length;
                    packets < PACKETS_PER_TURN
                            && (length = reader.next(buffer, Conveyor.START, DataPath.MAX_PACKET)) > 0;
                    packets++) {
                conveyor.fromDevice(buffer, Conveyor.START, length, now);
            }
            conveyor.flush();
            return packets == PACKETS_PER_TURN;
        }
    }
}
