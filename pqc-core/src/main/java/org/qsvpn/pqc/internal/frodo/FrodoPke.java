package org.qsvpn.pqc.internal.frodo;

import static org.qsvpn.pqc.internal.frodo.FrodoParameters.N_BAR;
import static org.qsvpn.pqc.internal.frodo.FrodoParameters.SEED_A_SIZE;

import org.qsvpn.pqc.internal.keccak.Keccak;
import org.qsvpn.pqc.internal.keccak.LittleEndian;
import org.qsvpn.pqc.internal.kem.Wipe;

/** The encryption inside FrodoKEM. A public key is seedA and the packed B = A S + E. */
final class FrodoPke {
    private final FrodoParameters set;
    private final boolean aes;
    private final int n;

    FrodoPke(FrodoParameters set, boolean aes) {
        this.set = set;
        this.aes = aes;
        this.n = set.n;
    }

    /** SampleMatrix, for an even number of entries. The table is the outer loop, so that the inner one is vectorised. */
    short[] sample(Keccak noise, int count) {
        byte[] bytes = noise.squeeze(Short.BYTES * count);
        int[] pairs = new int[count / 2];
        int[] magnitudes = new int[count / 2];
        for (int i = 0; i < pairs.length; i++) {
            pairs[i] = LittleEndian.getInt(bytes, Integer.BYTES * i);
        }
        for (int threshold : set.thresholds) {
            countAbove(threshold, pairs, magnitudes);
        }
        short[] errors = new short[count];
        for (int i = 0; i < count; i++) {
            int shift = 16 * (i & 1);
            int sign = -((pairs[i >> 1] >> shift) & 1);
            errors[i] = (short) (((magnitudes[i >> 1] >> shift) ^ sign) - sign);
        }
        Wipe.all(bytes);
        Wipe.all(pairs, magnitudes);
        return errors;
    }

    /** In each half of an int, t + (32767 - threshold) reaches bit 15 exactly if the 15-bit t exceeds the threshold. */
    private static void countAbove(int threshold, int[] pairs, int[] counts) {
        int lift = (0x7FFF - threshold) * 0x1_0001;
        for (int i = 0; i < pairs.length; i++) {
            counts[i] += ((((pairs[i] >>> 1) & 0x7FFF_7FFF) + lift) >>> 15) & 0x1_0001;
        }
    }

    /** Adds A S to {@code sum}, where {@code pk} begins with seedA. */
    void addAS(byte[] pk, short[] sT, short[] sum) {
        Matrices.addAS(n, new MatrixA(n, aes, pk), sT, sum);
    }

    short[] unpackB(byte[] pk) {
        return Matrices.unpack(pk, SEED_A_SIZE, n * N_BAR, set.logQ);
    }

    /** Writes c1 and c2 to the start of {@code ciphertext}. */
    void encrypt(byte[] pk, byte[] message, Keccak noise, byte[] ciphertext) {
        short[] s = sample(noise, N_BAR * n);
        short[] e = sample(noise, N_BAR * (n + N_BAR));
        // Row k is that of B' and then that of C, since both are S' times something public, plus an error.
        short[][] rows = new short[N_BAR][n + N_BAR];
        for (int k = 0; k < N_BAR; k++) {
            System.arraycopy(e, k * n, rows[k], 0, n);
            for (int j = 0; j < N_BAR; j++) {
                rows[k][n + j] = (short) (e[N_BAR * (n + k) + j] + encode(message, k * N_BAR + j));
            }
        }
        Matrices.addSAB(n, s, new MatrixA(n, aes, pk), unpackB(pk), rows);
        for (int k = 0; k < N_BAR; k++) {
            Matrices.pack(rows[k], 0, n, set.logQ, ciphertext, k * set.packedSize / N_BAR);
            Matrices.pack(rows[k], n, N_BAR, set.logQ, ciphertext, set.packedSize + k * set.logQ);
        }
        Wipe.all(s, e);
        Wipe.all(rows);
    }

    /** Returns Decode(C - B' S). */
    byte[] decrypt(short[] sT, byte[] ciphertext) {
        short[] bPrime = Matrices.unpack(ciphertext, 0, N_BAR * n, set.logQ);
        short[] c = Matrices.unpack(ciphertext, set.packedSize, N_BAR * N_BAR, set.logQ);
        byte[] message = new byte[set.secretSize];
        int dropped = set.logQ - set.messageBits;
        for (int entry = 0; entry < c.length; entry++) {
            int row = entry / N_BAR * n;
            int column = entry % N_BAR * n;
            int m = c[entry] + (1 << (dropped - 1));
            for (int j = 0; j < n; j++) {
                m -= bPrime[row + j] * sT[column + j];
            }
            for (int k = 0; k < set.messageBits; k++) {
                int bit = entry * set.messageBits + k;
                message[bit >> 3] |= (byte) (((m >> (dropped + k)) & 1) << (bit & 7));
            }
        }
        return message;
    }

    /** One entry of Encode: its bits of the message, at the top. */
    private int encode(byte[] message, int entry) {
        int value = 0;
        for (int k = 0; k < set.messageBits; k++) {
            int bit = entry * set.messageBits + k;
            value |= ((message[bit >> 3] >> (bit & 7)) & 1) << k;
        }
        return value << (set.logQ - set.messageBits);
    }
}
