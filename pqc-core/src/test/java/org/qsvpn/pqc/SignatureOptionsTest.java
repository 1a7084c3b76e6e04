package org.qsvpn.pqc;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.qsvpn.testing.SeededRandom;

class SignatureOptionsTest {
    @Test
    void rejectsContextOver255Bytes() {
        assertEquals(255, SignatureOptions.DEFAULT.withContext(new byte[255]).context().length);
        assertThrows(IllegalArgumentException.class, () -> SignatureOptions.DEFAULT.withContext(new byte[256]));
    }

    @Test
    void isHedgedUnlessAskedOtherwise() {
        SeededRandom random = new SeededRandom(1);
        SignatureOptions deterministic = SignatureOptions.DEFAULT.withoutRandom();
        assertTrue(SignatureOptions.DEFAULT.random().isPresent());
        assertTrue(deterministic.random().isEmpty());
        assertSame(random, deterministic.withRandom(random).random().orElseThrow());
    }

    @Test
    void copiesTheContextInAndOut() {
        byte[] context = {1};
        SignatureOptions options = SignatureOptions.DEFAULT.withContext(context);
        context[0] = 2;
        options.context()[0] = 3;
        assertArrayEquals(new byte[] {1}, options.context());
    }
}
