package org.qsvpn.peer;

import org.jspecify.annotations.Nullable;
import org.qsvpn.config.MssFix;
import org.qsvpn.data.Aead;
import org.qsvpn.data.Ip;
import org.qsvpn.data.PathSearch;
import org.qsvpn.data.Signal;
import org.qsvpn.log.Log;

/** Keeps a lane's MSS clamp at what both {@code mssfix} and the path allow. It serves one link. */
final class PacketSizing {
    private final Lane lane;
    private final DataPath signals;
    private final Log log;
    private final int headers;
    private final int overhead;
    private final @Nullable PathSearch search;

    PacketSizing(Lane lane, Terms terms, DataPath signals, Log log, long now) {
        this.lane = lane;
        this.signals = signals;
        this.log = log;
        headers = lane.outerHeaders();
        overhead = headers + Aead.overhead(terms.peerId()) + terms.framing().overhead();
        int frameHeader = signals.ethernet ? Ip.ETHERNET : 0;
        MssFix fix = terms.mssFix().orElse(null);
        if (fix == null) {
            search = null;
            return;
        }
        int allowed = switch (fix.measure()) {
            case OUTER_PACKET -> fix.size();
            case UDP_PAYLOAD -> fix.size() + headers;
            case INNER_PACKET -> fix.size() + frameHeader + overhead;
        };
        int full = Math.min(allowed, terms.mtu() + frameHeader + overhead);
        // TCP finds its own way through a narrow path.
        search = lane.link().isStream() ? null : new PathSearch(full, now);
        lane.narrow = false;
        lane.largest = (search == null ? full : search.limit()) - overhead;
    }

    /** Probes when due, and returns the next deadline. */
    long advance(long resendTimeout, long now) {
        if (search == null) {
            return Time.NEVER;
        }
        int load = lane.load.getAndSet(0);
        if (load > 0) {
            search.answered(load + headers, now);
        }
        long deadline = search.advance(
                lane.in.plainBytes() + lane.out.plainBytes(),
                resendTimeout,
                now,
                size -> signals.signal(lane, Signal.LOAD_REQUEST, size - headers, now));
        if (search.isNarrow() != lane.narrow || (search.isNarrow() && search.limit() - overhead != lane.largest)) {
            log.info(
                    search.isNarrow()
                            ? "the path drops large packets, so TCP is now held to packets of " + search.limit()
                                    + " bytes"
                            : "the path carries large packets again");
        }
        lane.largest = search.limit() - overhead;
        lane.narrow = search.isNarrow();
        return deadline;
    }
}
