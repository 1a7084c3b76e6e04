package org.qsvpn.runtime;

import java.io.IOException;
import org.qsvpn.linux.UdpReceiver;
import org.qsvpn.peer.Link;
import org.qsvpn.peer.Source;

/**
 * The thread for one queue of a UDP port. While traffic is light it also reads the device's queue: waking a second
 * thread for the answer to a packet takes longer than all the work on both.
 */
final class DatagramReader extends Worker {
    private record Sender(DatagramTransport transport, UdpReceiver receiver) implements Source {
        @Override
        public boolean is(Link link) {
            return link instanceof DatagramLink that
                    && that.transport() == transport
                    && receiver.isFrom(that.endpoint());
        }

        @Override
        public Link link() {
            return new DatagramLink(transport, receiver.source());
        }
    }

    private final DatagramTransport transport;
    private final Machine machine;
    private final int queue;
    private final DeviceReader device;
    private final byte[] buffer = Conveyor.newBuffer(Conveyor.MAX_SEALED);
    private final Load load = new Load();
    private boolean standingIn;

    DatagramReader(DatagramTransport transport, Machine machine, int queue) {
        super("udp-" + queue, machine.inbox(), machine.log());
        this.transport = transport;
        this.machine = machine;
        this.queue = queue;
        device = machine.deviceReader(queue);
    }

    @Override
    void work() throws IOException {
        Conveyor conveyor = machine.takeConveyor(queue);
        try (UdpReceiver receiver = transport.receiver(queue)) {
            Sender sender = new Sender(transport, receiver);
            while (receiver.await()) {
                turn(sender, conveyor);
            }
        } finally {
            conveyor.abandon();
            if (standingIn) {
                device.resume();
            }
        }
        machine.giveBack(queue, conveyor);
    }

    private void turn(Sender sender, Conveyor conveyor) throws IOException {
        UdpReceiver receiver = sender.receiver();
        long now = System.nanoTime();
        int packets = 0;
        for (int length; (length = receiver.next(buffer, Conveyor.START, Conveyor.MAX_SEALED)) > 0; packets++) {
            conveyor.fromPeer(sender, buffer, Conveyor.START, length, now);
        }
        conveyor.flush();
        load.add(packets, now);
        if (standingIn && receiver.deviceIsReady()) {
            device.standIn(conveyor, now);
        }
        boolean light = load.isLight(now) && device.isLight(now);
        if (standingIn && !light) {
            standingIn = false;
            receiver.alsoAwait(null);
            device.resume();
        } else if (!standingIn && light && device.relieve()) {
            standingIn = true;
            receiver.alsoAwait(device.source());
        }
    }
}
