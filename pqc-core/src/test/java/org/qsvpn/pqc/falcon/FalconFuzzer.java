package org.qsvpn.pqc.falcon;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.Arrays;
import java.util.List;
import org.qsvpn.pqc.BadSignatureException;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.SignatureOptions;
import org.qsvpn.pqc.SigningKey;
import org.qsvpn.testing.SeededRandom;

/**
 * Takes its input as a key or signature of every set, and as changes to valid ones. Only the documented exceptions may
 * come out, an accepted key encodes to the same bytes, and no signature but the valid one is accepted.
 */
public final class FalconFuzzer {
    private static final byte[] MESSAGE = {1, 2, 3};

    private static final List<Sample> SAMPLES =
            Arrays.stream(Falcon.values()).map(Sample::new).toList();

    private FalconFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        for (Sample sample : SAMPLES) {
            sample.check(input, input, input);
            sample.check(
                    changed(sample.publicKey, input),
                    changed(sample.privateKey, input),
                    changed(sample.signature, input));
        }
    }

    /** Reads the input as triples: two bytes of position, and a byte to XOR there. */
    private static byte[] changed(byte[] valid, byte[] input) {
        byte[] bytes = valid.clone();
        for (int i = 0; i + 2 < input.length; i += 3) {
            bytes[((input[i] & 0xFF) << 8 | (input[i + 1] & 0xFF)) % bytes.length] ^= input[i + 2];
        }
        return bytes;
    }

    private static final class Sample {
        final SigningKey key;
        final byte[] publicKey;
        final byte[] privateKey;
        final byte[] signature;

        Sample(Falcon set) {
            key = set.generate(new SeededRandom(1));
            publicKey = key.publicKey().encoded();
            privateKey = key.encoded().exposeCopy();
            signature = key.sign(MESSAGE, SignatureOptions.DEFAULT.withRandom(new SeededRandom(2)));
        }

        void check(byte[] otherPublicKey, byte[] otherPrivateKey, byte[] otherSignature) {
            try {
                assertArrayEquals(
                        otherPublicKey,
                        key.algorithm().parsePublicKey(otherPublicKey).encoded());
            } catch (EncodingException e) {
                assertFalse(Arrays.equals(publicKey, otherPublicKey));
            }
            try (SigningKey parsed = key.algorithm().parsePrivateKey(Secret.copyOf(otherPrivateKey))) {
                assertArrayEquals(otherPrivateKey, parsed.encoded().exposeCopy());
            } catch (EncodingException e) {
                assertFalse(Arrays.equals(privateKey, otherPrivateKey));
            }
            try {
                key.publicKey().verify(MESSAGE, otherSignature);
                assertArrayEquals(signature, otherSignature);
            } catch (BadSignatureException e) {
                assertFalse(Arrays.equals(signature, otherSignature));
            }
        }
    }
}
