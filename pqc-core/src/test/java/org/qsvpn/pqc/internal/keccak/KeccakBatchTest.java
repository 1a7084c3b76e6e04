package org.qsvpn.pqc.internal.keccak;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeccakBatchTest {
    private final Random random = new Random(2);
    private final List<KeccakKernel> twins = List.of(KeccakKernels.SWITCH.scalar(), KeccakKernels.SWITCH.vector());

    @Test
    void eachInstanceIsPermutedAsTheSpecificationSays() {
        for (KeccakKernel twin : twins) {
            long[] states = random.longs(25L * twin.width()).toArray();
            long[] before = states.clone();
            long[] scratch = new long[25];
            twin.permute(states, scratch);
            assertArrayEquals(new long[25], scratch);
            for (int i = 0; i < twin.width(); i++) {
                long[] expected = instance(before, i);
                PlainKeccak.permute(expected);
                assertArrayEquals(expected, instance(states, i));
            }
        }
    }

    @Test
    void instancesHashMessagesOfTheirOwn() {
        for (KeccakKernel twin : twins) {
            KeccakBatch batch = new KeccakBatch(twin);
            byte[][] messages = new byte[batch.width()][];
            for (int i = 0; i < batch.width(); i++) {
                messages[i] = new byte[135 - 3 * i];
                random.nextBytes(messages[i]);
                batch.xorByte(i, 0, messages[i][0]);
                batch.xorBytes(i, 1, messages[i], 1, messages[i].length - 1);
                batch.padShake(i, messages[i].length, Keccak.SHAKE256_RATE);
            }
            batch.permute();
            for (int i = 0; i < batch.width(); i++) {
                byte[] out = new byte[136];
                batch.readBytes(i, 0, out, 0, 13);
                batch.readBytes(i, 13, out, 13, 123);
                assertArrayEquals(PlainKeccak.sponge(136, 0x1F, messages[i], 136), out);
            }
            batch.wipe();
            assertArrayEquals(new long[25 * batch.width()], batch.state());
        }
    }

    @Test
    void theWarmUpExerciseAgreesOnBothTwins() {
        assertEquals(KeccakKernels.SWITCH.exercise(twins.get(0)), KeccakKernels.SWITCH.exercise(twins.get(1)));
    }

    private static long[] instance(long[] states, int i) {
        return IntStream.range(0, 25)
                .mapToLong(w -> states[w * (states.length / 25) + i])
                .toArray();
    }
}
