package org.qsvpn.x509.path;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.internal.der.Der;
import org.qsvpn.x509.Certificate;
import org.qsvpn.x509.Fixtures;
import org.qsvpn.x509.Fixtures.Party;
import org.qsvpn.x509.Name;
import org.qsvpn.x509.keys.KeyType;
import org.qsvpn.x509.keys.SigningScheme;

/** A stranger's chain needs no key and no signature to be searched. Allocation stands for the work that it causes. */
class SearchCostTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final long MAX_ALLOCATED = 32 << 20;

    /** Returns certificates of one name, each of which may have issued all the others. */
    private static List<Certificate> maze(int count, Name name, byte[] key) throws EncodingException {
        byte[] scheme = SigningScheme.ED25519.encoded();
        byte[] validity = Der.sequence(Der.time(Instant.EPOCH), Der.time(Instant.EPOCH));
        List<Certificate> maze = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            byte[] body = Der.sequence(Der.integer(i), scheme, name.encoded(), validity, name.encoded(), key);
            maze.add(Certificate.parse(Der.sequence(body, scheme, Der.bitString(new byte[64]))));
        }
        return maze;
    }

    private static void assertCheapSince(long before) {
        long allocated = THREADS.getCurrentThreadAllocatedBytes() - before;
        assertTrue(allocated < MAX_ALLOCATED, allocated + " bytes");
    }

    /** With 8 certificates the paths end for want of an issuer, and with 32 at the limit of their length. */
    @ParameterizedTest
    @ValueSource(ints = {8, 32})
    void longNamesAreNotWorkedThroughAtEveryStep(int count) throws EncodingException {
        Party root = Fixtures.root("root");
        Name name = Name.of(String.join(",", Collections.nCopies(600, "O=a")));
        List<Certificate> chain = maze(count, name, root.key().publicKey().encoded());
        long before = THREADS.getCurrentThreadAllocatedBytes();
        PathException refusal =
                assertThrows(PathException.class, () -> root.validator().validate(chain, Purpose.ANY, Instant.now()));
        assertCheapSince(before);
        assertEquals(PathException.Reason.LIMIT_EXCEEDED, refusal.reason());
    }

    @Test
    void lookingForAPostQuantumPathCountsTheKeysThatItPassesOver() throws Exception {
        Party root = Fixtures.root("root", KeyType.ED25519, builder -> builder);
        Party ca = root.ca("ca", builder -> builder);
        byte[] offCurve = KeyType.EC_P521.generate().publicKey().encoded();
        offCurve[offCurve.length - 1] ^= 1;
        List<Certificate> chain = new ArrayList<>(List.of(ca.server("leaf").certificate(), ca.certificate()));
        chain.addAll(maze(40, ca.certificate().subject(), offCurve));
        chain.addAll(maze(8, ca.certificate().subject(), ca.key().publicKey().encoded()));
        long before = THREADS.getCurrentThreadAllocatedBytes();
        VerifiedChain found = root.validator().validate(chain, Purpose.ANY, Instant.now());
        assertCheapSince(before);
        assertEquals(3, found.certificates().size());
    }
}
