package org.qsvpn.pqc.internal.frodo;

import static org.qsvpn.pqc.internal.frodo.FrodoParameters.SEED_A_SIZE;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.internal.Declassified;
import org.qsvpn.pqc.internal.keccak.Keccak;
import org.qsvpn.pqc.internal.keccak.KeccakBatch;
import org.qsvpn.pqc.internal.keccak.LittleEndian;

/** Gen: the public matrix, a band of rows at a time, so that its megabytes are never held. It is for one thread. */
final class MatrixA {
    /** The rows in a band. It divides every n. */
    static final int BAND = 8;

    private static final int AES_BLOCK = 16;

    private final int rowSize;
    private final byte[] pk;
    private final byte[] band;
    private final ByteBuffer view;
    private final @Nullable Cipher aes;
    private final byte[] aesInput;

    /** Expands seedA, with which {@code pk} begins. */
    MatrixA(int n, boolean useAes, byte[] pk) {
        this.rowSize = Short.BYTES * n;
        this.pk = pk;
        this.band = new byte[BAND * rowSize];
        this.view = ByteBuffer.wrap(band).order(ByteOrder.LITTLE_ENDIAN);
        this.aes = useAes ? newAes(pk) : null;
        this.aesInput = new byte[useAes ? band.length : 0];
    }

    /** Makes the band that starts at row {@code first}. */
    void expand(int first) {
        if (aes == null) {
            expandShake(first);
        } else {
            expandAes(aes, first);
        }
    }

    /** Copies a row of the band to the start of {@code entries}. */
    @Declassified(value = "it only copies the public matrix", scope = Declassified.Scope.BODY)
    void readRow(int row, short[] entries) {
        view.asShortBuffer().get(row * rowSize / Short.BYTES, entries, 0, rowSize / Short.BYTES);
    }

    /** Copies a row of the band, two entries to an int with the first one low. */
    void readPairs(int row, int[] pairs) {
        view.asIntBuffer().get(row * rowSize / Integer.BYTES, pairs);
    }

    private void expandAes(Cipher cipher, int first) {
        for (int row = 0; row < BAND; row++) {
            for (int at = 0; at < rowSize; at += AES_BLOCK) {
                // The row, and the column at / 2, as 16 bits each.
                LittleEndian.putInt(aesInput, row * rowSize + at, (first + row) | (at << 15));
            }
        }
        try {
            cipher.doFinal(aesInput, 0, aesInput.length, band, 0);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("AES refused whole blocks", e);
        }
    }

    private void expandShake(int first) {
        KeccakBatch batch = KeccakBatch.create();
        int width = Math.min(batch.width(), BAND);
        for (int row = 0; row < BAND; row += width) {
            batch.wipe();
            for (int i = 0; i < width; i++) {
                batch.xorByte(i, 0, first + row + i);
                batch.xorByte(i, 1, (first + row + i) >> 8);
                batch.xorBytes(i, 2, pk, 0, SEED_A_SIZE);
                batch.padShake(i, 2 + SEED_A_SIZE, Keccak.SHAKE128_RATE);
            }
            for (int at = 0; at < rowSize; at += Keccak.SHAKE128_RATE) {
                batch.permute();
                int length = Math.min(Keccak.SHAKE128_RATE, rowSize - at);
                for (int i = 0; i < width; i++) {
                    batch.readBytes(i, 0, band, (row + i) * rowSize + at, length);
                }
            }
        }
    }

    @SuppressWarnings("InsecureCryptoUsage") // Single blocks under a public key: AES expands here, and hides nothing.
    private static Cipher newAes(byte[] pk) {
        try {
            Cipher cipher = Cipher.getInstance("AES/ECB/NoPadding");
            cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(pk, 0, SEED_A_SIZE, "AES"));
            return cipher;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("the JDK lacks AES", e);
        }
    }
}
