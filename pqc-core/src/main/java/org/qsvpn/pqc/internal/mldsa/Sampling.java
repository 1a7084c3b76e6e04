package org.qsvpn.pqc.internal.mldsa;

import static org.qsvpn.pqc.internal.mldsa.Field.N;

import java.util.Arrays;
import org.qsvpn.pqc.internal.Declassified;
import org.qsvpn.pqc.internal.keccak.Keccak;

/** Polynomials from seeds (FIPS 204, 7.3). Each {@code expand} method gives the streams for the sampler below it. */
final class Sampling {
    static final String WHY_CHALLENGE_IS_PUBLIC =
            "c~ is published, or is a hash of mu and a rejected mask's high bits, which s1 and s2 do not enter";

    private Sampling() {}

    /** The streams of ExpandA (Algorithm 32). Five blocks hold 280 candidates, of which 1 in 1024 is rejected. */
    static XofStreams expandA(MlDsaParameters p, byte[] rho) {
        return new XofStreams(rho, Keccak.SHAKE128_RATE, 5, p.l);
    }

    /** RejNTTPoly (Algorithm 30) on the next stream. The matrix is public. */
    static void rejNttPoly(MlDsaKernel kernel, XofStreams streams, int[] aHat) {
        streams.next();
        while (!kernel.sampleUniformVartime(streams.bytes(), streams.offset(), streams.length(), aHat)) {
            streams.lengthen();
        }
    }

    /** The streams of ExpandS (Algorithm 33). Two blocks fall short about once in 10^5 at eta = 4. */
    static XofStreams expandS(byte[] rhoPrime) {
        return new XofStreams(rhoPrime, Keccak.SHAKE256_RATE, 2, XofStreams.COUNTER);
    }

    /** RejBoundedPoly (Algorithm 31) on the next stream: coefficients in [-eta, eta]. */
    static void rejBoundedPoly(int eta, XofStreams streams, int[] s) {
        streams.next();
        while (published(keepHalfBytesBelow(eta == 2 ? 15 : 9, streams, s)) < N) {
            streams.lengthen();
        }
        // CoeffFromHalfByte (Algorithm 15) takes b mod 5 at eta = 2, and 13 b / 64 rounds down to b / 5 for b < 15.
        int fifth = eta == 2 ? 13 : 0;
        for (int i = 0; i < N; i++) {
            s[i] = eta - (s[i] - 5 * ((s[i] * fifth) >> 6));
        }
    }

    @Declassified(
            value = "which half-bytes are rejected is independent of the values of those that are kept",
            scope = Declassified.Scope.BODY)
    private static int keepHalfBytesBelow(int limit, XofStreams streams, int[] kept) {
        byte[] bytes = streams.bytes();
        int end = streams.offset() + streams.length();
        int count = 0;
        for (int i = streams.offset(); i < end && count < N; i++) {
            int low = bytes[i] & 0xF;
            int high = (bytes[i] >> 4) & 0xF;
            kept[count] = low;
            count += (low - limit) >>> 31;
            if (count < N) {
                kept[count] = high;
                count += (high - limit) >>> 31;
            }
        }
        return count;
    }

    @Declassified("how many half-bytes were rejected is independent of the values of those that are kept")
    private static int published(int count) {
        return count;
    }

    /** SampleInBall (Algorithm 29) of the c~ with which {@code signature} starts: tau coefficients are 1 or -1. */
    @Declassified(value = WHY_CHALLENGE_IS_PUBLIC, scope = Declassified.Scope.BODY)
    static void sampleInBallVartime(MlDsaParameters p, Keccak shake256, byte[] signature, int[] c) {
        shake256.wipe();
        long signs = shake256.absorb(signature, 0, p.commitmentHashSize).squeezeLong();
        Arrays.fill(c, 0);
        int i = N - p.tau;
        while (i < N) {
            long candidates = shake256.squeezeLong();
            for (int shift = 0; shift < Long.SIZE && i < N; shift += Byte.SIZE) {
                int j = (int) (candidates >>> shift) & 0xFF;
                if (j <= i) {
                    c[i++] = c[j];
                    c[j] = 1 - 2 * ((int) signs & 1);
                    signs >>>= 1;
                }
            }
        }
    }
}
