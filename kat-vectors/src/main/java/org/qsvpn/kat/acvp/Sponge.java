package org.qsvpn.kat.acvp;

import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.qsvpn.pqc.internal.keccak.Keccak;
import org.qsvpn.pqc.internal.keccak.KeccakBatch;

/**
 * One function of FIPS 202.
 *
 * @param strength a hash's output or a SHAKE's security, in bits
 */
record Sponge(String name, int strength, Supplier<Keccak> library) {
    private static final int STATE_BYTES = 200;

    static Optional<Sponge> named(String name) {
        return Stream.of(
                        new Sponge("SHA3-224", 224, Keccak::sha3_224),
                        new Sponge("SHA3-256", 256, Keccak::sha3_256),
                        new Sponge("SHA3-384", 384, Keccak::sha3_384),
                        new Sponge("SHA3-512", 512, Keccak::sha3_512),
                        new Sponge("SHAKE-128", 128, Keccak::shake128),
                        new Sponge("SHAKE-256", 256, Keccak::shake256))
                .filter(sponge -> sponge.name.equals(name))
                .findFirst();
    }

    boolean isShake() {
        return name.startsWith("SHAKE");
    }

    byte[] hash(byte[] message, int outputLength) {
        return library.get().absorb(message).squeeze(outputLength);
    }

    /**
     * Hashes a message that ends inside a byte, whose bits ACVP puts at that byte's top. The library takes whole bytes
     * only, so this pads by FIPS 202, 5.1 and 6, around the library's several-at-once permutation.
     */
    byte[] hashBits(byte[] message, int bits, int outputLength) {
        int rate = STATE_BYTES - strength / 4;
        int whole = bits / 8;
        int suffix = isShake() ? 0b11111 : 0b110; // The domain's bits and the padding's first 1.
        int paddedBits = bits + Integer.SIZE - Integer.numberOfLeadingZeros(suffix) + 1;
        byte[] padded = new byte[(paddedBits + 8 * rate - 1) / (8 * rate) * rate];
        System.arraycopy(message, 0, padded, 0, whole);
        int tail = (message[whole] & 0xFF) >>> (8 - bits % 8) | suffix << (bits % 8);
        for (int i = whole; tail != 0; i++, tail >>>= 8) {
            padded[i] = (byte) tail;
        }
        padded[padded.length - 1] |= (byte) 0x80;

        KeccakBatch batch = KeccakBatch.create();
        int instance = whole % batch.width(); // So that every lane gets cases.
        for (int offset = 0; offset < padded.length; offset += rate) {
            batch.xorBytes(instance, 0, padded, offset, rate);
            batch.permute();
        }
        byte[] output = new byte[outputLength];
        for (int offset = 0; offset < outputLength; offset += rate) {
            batch.readBytes(instance, 0, output, offset, Math.min(rate, outputLength - offset));
            batch.permute();
        }
        return output;
    }
}
