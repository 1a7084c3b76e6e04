package org.qsvpn.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.qsvpn.linux.PacketDevice;
import org.qsvpn.log.Log;
import org.qsvpn.peer.Engine;

/** An engine at work: its control thread, and a thread for each queue of the device. Transports plug into it. */
final class Machine implements AutoCloseable {

    private final Engine engine;
    private final PacketDevice device;
    private final Inbox inbox;
    private final Log log;
    private final ControlLoop control;
    private final List<DeviceReader> readers = new ArrayList<>();
    /** Those of ended links, so that a client's reconnections leave no native buffers behind. */
    private final Map<Integer, Conveyor> spares = new ConcurrentHashMap<>();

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
            readers.add(new DeviceReader(device.reader(queue), queue, takeConveyor(queue), inbox, log));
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
    Conveyor takeConveyor(int queue) {
        Conveyor spare = spares.remove(queue);
        return spare != null
                ? spare
                : new Conveyor(engine, control, device.writer(queue % device.queues()), queue, log);
    }

    /** Takes back a conveyor that is flushed. */
    void giveBack(int queue, Conveyor conveyor) {
        spares.put(queue, conveyor);
    }

    DeviceReader deviceReader(int queue) {
        return readers.get(queue % readers.size());
    }

    /** Tells the peers and ends the threads. Transports must stay open until this returns. */
    @Override
    public void close() {
        control.finish();
        device.stop();
        for (DeviceReader reader : readers) {
            reader.finish();
        }
    }
}
