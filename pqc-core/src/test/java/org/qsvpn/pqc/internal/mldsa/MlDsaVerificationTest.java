package org.qsvpn.pqc.internal.mldsa;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.qsvpn.pqc.BadSignatureException.Reason.MALFORMED;
import static org.qsvpn.pqc.BadSignatureException.Reason.MISMATCH;
import static org.qsvpn.pqc.BadSignatureException.Reason.WRONG_LENGTH;
import static org.qsvpn.pqc.internal.mldsa.Field.N;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.qsvpn.pqc.BadSignatureException;
import org.qsvpn.pqc.BadSignatureException.Reason;
import org.qsvpn.testing.SeededRandom;

/**
 * Under a key whose t1 is zero, w' = A z does not depend on the challenge, so c~ can be made right for any z and any
 * hints. Each signature here is therefore valid but for the one rule that its test names.
 */
class MlDsaVerificationTest {
    private static final byte[] MU = new SeededRandom(1).bytes(64);

    @ParameterizedTest
    @EnumSource
    void rejectsSignatureOfAnyOtherLength(MlDsaParameters p) throws Exception {
        Forger forger = new Forger(p);
        byte[] valid = forger.sign();
        forger.accepts(valid);
        for (int length = 0; length < valid.length + 300; length++) {
            if (length != valid.length) {
                forger.rejects(WRONG_LENGTH, Arrays.copyOf(valid, length));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void comparesEveryByteOfTheCommitmentHash(MlDsaParameters p) throws Exception {
        Forger forger = new Forger(p);
        byte[] valid = forger.sign();
        forger.accepts(valid);
        for (int i = 0; i < p.commitmentHashSize; i++) {
            byte[] changed = valid.clone();
            changed[i] ^= (byte) (1 << (i % 8));
            forger.rejects(MISMATCH, changed);
        }
    }

    @ParameterizedTest
    @EnumSource
    void rejectsResponseAtTheNormBound(MlDsaParameters p) throws Exception {
        Forger forger = new Forger(p);
        int bound = p.gamma1 - p.beta;
        for (int j = 0; j < p.l; j++) {
            int i = j * (N - 1) / (p.l - 1);
            for (int outside : new int[] {bound, -bound, p.gamma1, 1 - p.gamma1}) {
                forger.z[j][i] = outside;
                forger.rejects(MALFORMED, forger.sign());
            }
            for (int inside : new int[] {bound - 1, 1 - bound}) {
                forger.z[j][i] = inside;
                forger.accepts(forger.sign());
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void rejectsHintsOutOfOrder(MlDsaParameters p) throws Exception {
        Forger forger = new Forger(p);
        for (int row = 0; row < p.k; row++) {
            forger.accepts(forger.signWithHints(row, 7, 100, 200));
            forger.rejects(MALFORMED, forger.signWithHints(row, 100, 7, 200));
            forger.rejects(MALFORMED, forger.signWithHints(row, 7, 200, 100));
            forger.rejects(MALFORMED, forger.signWithHints(row, 7, 0));
        }
    }

    @ParameterizedTest
    @EnumSource
    void rejectsRepeatedHint(MlDsaParameters p) throws Exception {
        Forger forger = new Forger(p);
        for (int position : new int[] {0, 9, 255}) {
            forger.accepts(forger.signWithHints(p.k - 1, position));
            forger.rejects(MALFORMED, forger.signWithHints(p.k - 1, position, position));
        }
    }

    @ParameterizedTest
    @EnumSource
    void startsTheOrderAfreshInEachRow(MlDsaParameters p) throws Exception {
        Forger forger = new Forger(p);
        int[] ends = IntStream.rangeClosed(1, p.k).toArray();
        forger.accepts(forger.sign(Arrays.copyOf(new int[] {200, 200, 3}, p.k), ends));
    }

    /** The hint at position 0 also passes as padding. */
    @ParameterizedTest
    @EnumSource
    void rejectsDecreasingHintCounts(MlDsaParameters p) throws Exception {
        Forger forger = new Forger(p);
        for (int row = 1; row < p.k; row++) {
            int[] ends = new int[p.k];
            Arrays.fill(ends, 0, row, 1);
            forger.rejects(MALFORMED, forger.sign(new int[] {0}, ends));
        }
    }

    /** The hint past the list is the first row's count, and the only hint of the last row. */
    @ParameterizedTest
    @EnumSource
    void rejectsMoreThanOmegaHints(MlDsaParameters p) throws Exception {
        Forger forger = new Forger(p);
        int[] ends = new int[p.k];
        Arrays.fill(ends, p.omega);
        forger.accepts(forger.sign(IntStream.range(0, p.omega).toArray(), ends));
        ends[p.k - 1]++;
        byte[] signature = forger.sign(IntStream.rangeClosed(0, p.omega).toArray(), ends);
        forger.rejects(MALFORMED, signature);
        signature[signature.length - 1] = -1;
        forger.rejects(MALFORMED, signature);
    }

    @ParameterizedTest
    @EnumSource
    void rejectsNonZeroHintPadding(MlDsaParameters p) throws Exception {
        Forger forger = new Forger(p);
        for (int[] hints : new int[][] {{}, {4, 5}}) {
            byte[] valid = forger.signWithHints(1, hints);
            forger.accepts(valid);
            for (int i = hints.length; i < p.omega; i++) {
                byte[] changed = valid.clone();
                changed[p.hintOffset() + i] = (byte) (1 << (i % 8));
                forger.rejects(MALFORMED, changed);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void stepsDownWhereAHintMeetsLowBitsOfZero(MlDsaParameters p) throws Exception {
        Forger forger = new Forger(p);
        Field.wipe(forger.z);
        forger.accepts(forger.signWithHints(0, 0, 17));
    }

    @ParameterizedTest
    @EnumSource
    void rejectsEveryChangeToTheHints(MlDsaParameters p) throws Exception {
        Forger forger = new Forger(p);
        byte[] valid = forger.signWithHints(1, 0, 30, 31, 255);
        SplittableRandom random = new SplittableRandom(2);
        for (int i = 0; i < 1000; i++) {
            byte[] changed = valid.clone();
            changed[random.nextInt(p.hintOffset(), changed.length)] ^= (byte) random.nextInt(1, 256);
            assertThrows(BadSignatureException.class, () -> forger.key.verify(MU, changed));
        }
    }

    private static final class Forger {
        private final MlDsaParameters p;
        private final MlDsaPublicKey key;
        private final int[][][] aHat;
        private final int[][] z;

        Forger(MlDsaParameters p) throws Exception {
            this.p = p;
            key = MlDsaPublicKey.parse(p, Arrays.copyOf(new SeededRandom(3).bytes(32), p.publicKeySize()));
            aHat = PlainMlDsa.expandA(p, key.encoded());
            SplittableRandom random = new SplittableRandom(4);
            z = new int[p.l][];
            Arrays.setAll(z, j -> random.ints(N, -100_000, 100_000).toArray());
        }

        byte[] sign() {
            return signWithHints(0);
        }

        byte[] signWithHints(int row, int... positions) {
            int[] ends = new int[p.k];
            Arrays.fill(ends, row, p.k, positions.length);
            return sign(positions, ends);
        }

        /** Reads the hints as a verifier without checks would. */
        byte[] sign(int[] positions, int[] ends) {
            int[][] zHat = Arrays.stream(z).map(PlainMlDsa::ntt).toArray(int[][]::new);
            int[][] w1 = new int[p.k][];
            int next = 0;
            for (int row = 0; row < p.k; row++) {
                int[] w = PlainMlDsa.innerProduct(aHat[row], zHat);
                w1[row] = PlainMlDsa.polynomial(i -> PlainMlDsa.highBits(p, w[i]));
                for (; next < ends[row]; next++) {
                    w1[row][positions[next]] = PlainMlDsa.useHint(p, w[positions[next]]);
                }
            }
            return PlainMlDsa.encodeSignature(p, PlainMlDsa.commitmentHash(p, MU, w1), z, positions, ends);
        }

        /** A key verifies in one way the first time, in another the second, and in a third from then on. */
        void accepts(byte[] signature) throws Exception {
            MlDsaPublicKey fresh = MlDsaPublicKey.parse(p, key.encoded());
            for (int use = 0; use < 3; use++) {
                fresh.verify(MU, signature);
            }
        }

        void rejects(Reason reason, byte[] signature) {
            assertEquals(
                    reason,
                    assertThrows(BadSignatureException.class, () -> key.verify(MU, signature))
                            .reason());
        }
    }
}
