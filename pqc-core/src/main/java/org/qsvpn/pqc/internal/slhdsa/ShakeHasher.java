package org.qsvpn.pqc.internal.slhdsa;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.qsvpn.pqc.internal.keccak.Keccak;
import org.qsvpn.pqc.internal.keccak.KeccakBatch;

/** The hashes of the SHAKE sets (FIPS 205, 11.1), one at a time: SHAKE256(PK.seed || ADRS || M). */
final class ShakeHasher extends Hasher {
    private final Keccak sponge = Keccak.shake256();
    private final byte[] prefix;
    private final ByteBuffer prefixWords;

    ShakeHasher(SlhDsaParameters p, byte[] pk) {
        super(p);
        prefix = Arrays.copyOf(pk, p.n + Address.SIZE);
        prefixWords = ByteBuffer.wrap(prefix);
    }

    /** Returns a hasher with as many lanes as the Keccak twin now in use. Even one lane saves packing bytes. */
    static Hasher withLanes(SlhDsaParameters p, byte[] pk) {
        return withLanes(p, pk, KeccakBatch.create());
    }

    static Hasher withLanes(SlhDsaParameters p, byte[] pk, KeccakBatch batch) {
        return new LaneHasher(new ShakeHasher(p, pk), new ShakeLanes(p.n, pk, batch), new ShakeLanes(p.n, pk, batch));
    }

    @Override
    void hash(Address adrs, byte[] in, int inOffset, int nodes, byte[] out, int outOffset) {
        for (int i = 0; i < Address.SIZE / Long.BYTES; i++) {
            prefixWords.putLong(p.n + i * Long.BYTES, adrs.word(i));
        }
        sponge.wipe();
        sponge.absorb(prefix).absorb(in, inOffset, nodes * p.n).squeeze(out, outOffset, p.n);
    }

    @Override
    void wipe() {
        sponge.wipe();
    }
}
