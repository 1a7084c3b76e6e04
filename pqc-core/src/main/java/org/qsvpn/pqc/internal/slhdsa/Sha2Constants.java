package org.qsvpn.pqc.internal.slhdsa;

import java.math.BigInteger;

/** The constants of SHA-512 (FIPS 180-4, 4.2.3 and 5.3.5), from their definition. SHA-256's are their high halves. */
final class Sha2Constants {
    private Sha2Constants() {}

    static long[] initialState() {
        return rootsOfPrimes(2, 8);
    }

    static long[] roundConstants() {
        return rootsOfPrimes(3, 80);
    }

    static int[] highHalves(long[] words) {
        int[] halves = new int[words.length];
        for (int i = 0; i < words.length; i++) {
            halves[i] = (int) (words[i] >>> 32);
        }
        return halves;
    }

    /** Returns the first 64 bits after the point of the square or cube roots of the first primes. */
    private static long[] rootsOfPrimes(int degree, int count) {
        long[] fractions = new long[count];
        BigInteger prime = BigInteger.ONE;
        for (int i = 0; i < count; i++) {
            prime = BigInteger.valueOf(nextPrime(prime.intValue()));
            BigInteger scaled = prime.shiftLeft(Long.SIZE * degree);
            BigInteger root = BigInteger.ZERO;
            // Every root is below 8.
            for (int bit = Long.SIZE + 2; bit >= 0; bit--) {
                BigInteger larger = root.setBit(bit);
                if (larger.pow(degree).compareTo(scaled) <= 0) {
                    root = larger;
                }
            }
            fractions[i] = root.longValue();
        }
        return fractions;
    }

    private static int nextPrime(int after) {
        for (int candidate = after + 1; ; candidate++) {
            int divisor = 2;
            while (candidate % divisor != 0) {
                divisor++;
            }
            if (divisor == candidate) {
                return candidate;
            }
        }
    }
}
