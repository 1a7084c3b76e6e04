package org.qsvpn.pqc.internal;

/** Comparisons and selections without branches. A mask is -1 for true and 0 for false. */
@SecretFlow
public final class ConstantTime {
    private ConstantTime() {}

    /** Returns the mask for {@code a == 0}. */
    public static int zeroMask(@Sensitive int a) {
        return ~((a | -a) >> 31);
    }

    /** Returns the mask for {@code a < b}. The difference must not overflow. */
    public static int lessMask(@Sensitive int a, @Sensitive int b) {
        return (a - b) >> 31;
    }

    /** Returns {@code whenSet} if the mask is -1, and {@code whenClear} if it is 0. */
    public static int select(@Sensitive int mask, @Sensitive int whenSet, @Sensitive int whenClear) {
        return whenClear ^ (mask & (whenSet ^ whenClear));
    }

    /** Returns the mask for the equality of two arrays of one length. */
    public static int equalMask(@Sensitive byte[] a, @Sensitive byte[] b) {
        if (a.length != b.length) {
            throw new IllegalArgumentException("the lengths differ");
        }
        int difference = 0;
        for (int i = 0; i < a.length; i++) {
            difference |= a[i] ^ b[i];
        }
        return zeroMask(difference);
    }

    /** Turns the mask of a key's checks into a decision. */
    public static boolean isAccepted(@Sensitive int mask) {
        return reveal(mask) != 0;
    }

    @Declassified("whether a key is refused is public")
    private static int reveal(int mask) {
        return mask;
    }

    /** Overwrites {@code target} with {@code source} if the mask is -1, and leaves it if it is 0. */
    public static void copyIf(@Sensitive int mask, @Sensitive byte[] source, @Sensitive byte[] target) {
        for (int i = 0; i < target.length; i++) {
            target[i] = (byte) select(mask, source[i], target[i]);
        }
    }
}
