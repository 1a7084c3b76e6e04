package org.qsvpn.kat.random;

import java.security.SecureRandom;
import org.qsvpn.pqc.internal.keccak.Keccak;

/** The generator of HQC's KAT files: SHAKE256 of the seed and a zero byte, read without gaps. */
public final class HqcRandom extends SecureRandom {
    private static final long serialVersionUID = 1L;

    private final transient Keccak stream;

    /** Starts from a 48-byte seed. */
    public HqcRandom(byte[] seed) {
        stream = Keccak.shake256().absorb(seed).absorbByte(0);
    }

    @Override
    public void nextBytes(byte[] drawn) {
        stream.squeeze(drawn, 0, drawn.length);
    }
}
