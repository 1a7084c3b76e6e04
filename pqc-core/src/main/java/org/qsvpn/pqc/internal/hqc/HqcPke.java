package org.qsvpn.pqc.internal.hqc;

import static org.qsvpn.pqc.internal.hqc.HqcParameters.SEED_SIZE;

import org.qsvpn.pqc.internal.keccak.Keccak;
import org.qsvpn.pqc.internal.kem.Wipe;

/** The encryption scheme inside the KEM, for one parameter set. It is immutable. */
final class HqcPke {
    private final HqcParameters p;
    private final Ring ring;
    private final ReedSolomon outerCode;

    HqcPke(HqcParameters p) {
        this.p = p;
        ring = new Ring(p.n);
        outerCode = new ReedSolomon(p.k, p.delta);
    }

    /** Writes ek and the private seed to the start of {@code sk}. */
    void keyGen(byte[] seed, byte[] sk) {
        byte[] seeds = Hashes.i(seed);
        System.arraycopy(seeds, 0, sk, p.publicKeySize(), SEED_SIZE);
        System.arraycopy(seeds, SEED_SIZE, sk, 0, SEED_SIZE);

        Keccak xof = Hashes.xof(seeds, 0);
        int[][] yx = Sampling.forKey(xof, p.n, p.w, 2);
        long[] s = ring.toDense(yx[1]);
        ring.addProduct(s, expandH(sk), yx[0]);
        Ring.write(s, sk, SEED_SIZE, p.vectorSize());

        xof.wipe();
        Wipe.all(seeds);
        Wipe.all(yx);
    }

    /** Writes u and v to the start of {@code c}. */
    void encrypt(byte[] ek, byte[] m, byte[] theta, byte[] c) {
        Keccak xof = Hashes.xof(theta, 0);
        int[] r2 = Sampling.forEncryption(xof, p.n, p.wr);
        int[] e = Sampling.forEncryption(xof, p.n, p.wr);
        int[] r1 = Sampling.forEncryption(xof, p.n, p.wr);

        long[] u = ring.toDense(r1);
        ring.addProduct(u, expandH(ek), r2);
        Ring.write(u, c, 0, p.vectorSize());

        long[] v = ring.toDense(e);
        ring.addProduct(v, ring.read(ek, SEED_SIZE, p.vectorSize()), r2);
        int[] symbols = outerCode.encode(m);
        ReedMuller.addEncoding(symbols, p.copies, v);
        Ring.write(v, c, p.vectorSize(), p.codewordSize());

        xof.wipe();
        Wipe.all(r2, e, r1, symbols);
        Wipe.all(u, v);
    }

    /** Returns the message of the u and v at the start of {@code c}, or some k bytes if they hold none. */
    byte[] decrypt(byte[] sk, byte[] c) {
        Keccak xof = Hashes.xof(sk, p.publicKeySize());
        int[] y = Sampling.forKey(xof, p.n, p.w, 1)[0];
        long[] noisy = ring.read(c, p.vectorSize(), p.codewordSize());
        ring.addProduct(noisy, ring.read(c, 0, p.vectorSize()), y);
        int[] symbols = ReedMuller.decode(noisy, p.copies, p.n1());
        byte[] m = outerCode.decode(symbols);

        xof.wipe();
        Wipe.all(noisy);
        Wipe.all(y, symbols);
        return m;
    }

    /** Either key starts with the public seed. */
    private long[] expandH(byte[] key) {
        return ring.read(Hashes.xof(key, 0).squeeze(p.vectorSize()), 0, p.vectorSize());
    }
}
