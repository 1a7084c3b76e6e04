package org.qsvpn.pqc.internal.falcon;

/** Where {@link SamplerZ} gets its uniform bits. */
public interface RandomBytes {
    /** Returns 64 bits: the low part of BaseSampler's 72, whose high part is the next byte. */
    long nextLong();

    /** Returns a value from 0 to 255. */
    int nextByte();
}
