package org.qsvpn.pqc.internal.slhdsa;

/** Several hashes under one PK.seed, of messages of one length, computed side by side. */
interface Lanes {
    /** Returns the number of lanes, at most 32. */
    int width();

    /** Prepares every lane for messages of {@code length} bytes, a multiple of 8. */
    void setLength(int length);

    /** Gives a lane its address and message. */
    void load(int lane, Address adrs, byte[] in, int offset);

    /** Hashes all lanes. Each keeps its message, and its digest lasts until some lanes next run. */
    void run();

    /** Writes the first n bytes of a lane's digest. */
    void store(int lane, byte[] out, int offset);

    void wipe();

    /** Lanes that can walk WOTS+ chains without turning each link into bytes. */
    interface Chaining extends Lanes {
        /** In every lane, makes the digest the message, of one node, and adds 1 to the hash address. */
        void feedBack();
    }
}
