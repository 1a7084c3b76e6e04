package org.qsvpn.pqc.internal.mlkem;

import java.util.Arrays;
import org.qsvpn.pqc.internal.Sensitive;

/** A checked decapsulation key. Only {@link #wipe()} changes it. */
public final class PrivateKeyMaterial {
    final PublicKeyMaterial publicKey;

    /** In [0, q). */
    final @Sensitive short[][] sHat;

    final @Sensitive byte[] z;

    PrivateKeyMaterial(PublicKeyMaterial publicKey, @Sensitive short[][] sHat, @Sensitive byte[] z) {
        this.publicKey = publicKey;
        this.sHat = sHat;
        this.z = z;
    }

    /** Returns the encapsulation key. */
    public PublicKeyMaterial publicKey() {
        return publicKey;
    }

    /** Zeroes the secrets. */
    public void wipe() {
        Polynomials.wipe(sHat);
        Arrays.fill(z, (byte) 0);
    }
}
