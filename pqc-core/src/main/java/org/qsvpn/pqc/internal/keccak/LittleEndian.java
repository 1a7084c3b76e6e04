package org.qsvpn.pqc.internal.keccak;

/** Words in byte arrays. A VarHandle would be faster when hot, but costs a fresh JVM milliseconds to link. */
public final class LittleEndian {
    private LittleEndian() {}

    /** Reads four bytes. */
    public static int getInt(byte[] bytes, int at) {
        return (bytes[at] & 0xFF) | (bytes[at + 1] & 0xFF) << 8 | (bytes[at + 2] & 0xFF) << 16 | bytes[at + 3] << 24;
    }

    /** Reads eight bytes. */
    public static long getLong(byte[] bytes, int at) {
        return (getInt(bytes, at) & 0xFFFFFFFFL) | (long) getInt(bytes, at + 4) << 32;
    }

    /** Writes four bytes. */
    public static void putInt(byte[] bytes, int at, int value) {
        bytes[at] = (byte) value;
        bytes[at + 1] = (byte) (value >> 8);
        bytes[at + 2] = (byte) (value >> 16);
        bytes[at + 3] = (byte) (value >> 24);
    }

    /** Writes eight bytes. */
    public static void putLong(byte[] bytes, int at, long value) {
        bytes[at] = (byte) value;
        bytes[at + 1] = (byte) (value >> 8);
        bytes[at + 2] = (byte) (value >> 16);
        bytes[at + 3] = (byte) (value >> 24);
        bytes[at + 4] = (byte) (value >> 32);
        bytes[at + 5] = (byte) (value >> 40);
        bytes[at + 6] = (byte) (value >> 48);
        bytes[at + 7] = (byte) (value >> 56);
    }
}
