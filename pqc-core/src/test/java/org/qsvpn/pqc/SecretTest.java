package org.qsvpn.pqc;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class SecretTest {
    @Property
    void matchesOnlyTheSameBytes(@ForAll @Size(min = 1, max = 40) byte[] bytes, @ForAll int position) {
        byte[] changed = bytes.clone();
        int bit = Math.floorMod(position, 8 * bytes.length);
        changed[bit / 8] ^= (byte) (1 << (bit % 8));
        Secret secret = Secret.copyOf(bytes);
        assertTrue(secret.matches(Secret.copyOf(bytes)));
        assertFalse(secret.matches(Secret.copyOf(changed)));
        assertFalse(secret.matches(Secret.copyOf(Arrays.copyOf(bytes, bytes.length + 1))));
    }

    @Test
    void takingWipesTheSource() {
        byte[] bytes = {1, 2};
        assertArrayEquals(new byte[] {1, 2}, Secret.take(bytes).exposeCopy());
        assertArrayEquals(new byte[2], bytes);
    }

    @Test
    void refusesUseAfterClose() {
        Secret secret = Secret.copyOf(new byte[] {1});
        secret.close();
        assertThrows(IllegalStateException.class, secret::exposeCopy);
        assertThrows(
                IllegalStateException.class, () -> Secret.copyOf(new byte[1]).matches(secret));
    }

    @Test
    void printsOnlyItsLength() {
        assertEquals("Secret[2 bytes]", Secret.copyOf(new byte[] {77, 77}).toString());
    }
}
