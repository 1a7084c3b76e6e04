package org.qsvpn.kat.flow;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.qsvpn.kat.flow.control.LeakyControl;

class FlowCheckTest {
    @Test
    void findsEveryLeakOfTheControlAndNoOther() throws IOException {
        assertEquals(
                LeakyControl.EXPECTED,
                FlowCheck.of(LeakyControl.class).violations().stream()
                        .map(violation -> violation.replaceAll("LeakyControl\\.(\\w+):.*", "$1"))
                        .toList());
    }
}
