package org.qsvpn.x509.keys;

import java.math.BigInteger;
import java.security.KeyPair;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.security.interfaces.EdECPrivateKey;
import java.security.spec.EdECPoint;
import java.security.spec.EdECPublicKeySpec;
import java.security.spec.NamedParameterSpec;
import java.util.Arrays;
import org.qsvpn.pqc.BadSignatureException;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.internal.der.Der;
import org.qsvpn.pqc.internal.der.DerReader;
import org.qsvpn.pqc.internal.der.Tag;

/**
 * EdDSA keys (RFC 8032 and 8410).
 *
 * @param size the length of a private key and of a public key
 * @param bare whether the private key lacks its OCTET STRING, as in a composite key
 */
record EdCodec(String curveName, int size, boolean bare) implements KeyCodec {
    static final EdCodec ED25519 = new EdCodec("Ed25519", 32, false);
    static final EdCodec ED448 = new EdCodec("Ed448", 57, false);

    EdCodec withBarePrivateKey() {
        return new EdCodec(curveName, size, true);
    }

    @Override
    public ClassicalKeys.Public readPublic(byte[] bits) throws EncodingException {
        checkLength(bits.length);
        byte[] y = new byte[size];
        for (int i = 0; i < size; i++) {
            y[i] = bits[size - 1 - i];
        }
        boolean oddX = y[0] < 0;
        y[0] &= 0x7f;
        EdECPoint point = new EdECPoint(oddX, new BigInteger(1, y));
        return ClassicalKeys.publicKey(
                curveName, new EdECPublicKeySpec(new NamedParameterSpec(curveName), point), bits);
    }

    @Override
    public ClassicalKeys.Private readPrivate(DerReader field) throws EncodingException {
        DerReader seed = bare ? field : field.last(Tag.OCTET_STRING);
        checkLength(seed.remaining());
        return fromSeed(seed.rest());
    }

    @Override
    public ClassicalKeys.Private generate(SecureRandom random) {
        byte[] seed = new byte[size];
        random.nextBytes(seed);
        return fromSeed(seed);
    }

    /** The JDK derives a public key only while it generates, so the seed is handed to it as its randomness. */
    private ClassicalKeys.Private fromSeed(byte[] seed) {
        KeyPair pair = ClassicalKeys.generate(curveName, new NamedParameterSpec(curveName), new Replay(seed));
        byte[] taken = ((EdECPrivateKey) pair.getPrivate()).getBytes().orElseGet(Der::absent);
        boolean replayed = MessageDigest.isEqual(taken, seed);
        Arrays.fill(taken, (byte) 0);
        if (!replayed) {
            throw new IllegalStateException("the " + curveName + " provider does not use the generator it is given");
        }
        byte[] spki = pair.getPublic().getEncoded();
        byte[] bits = Arrays.copyOfRange(spki, spki.length - size, spki.length);
        return new ClassicalKeys.Private(
                pair.getPrivate(),
                bare ? seed : Der.secretElement(Tag.OCTET_STRING, seed),
                new ClassicalKeys.Public(pair.getPublic(), bits));
    }

    private void checkLength(int length) throws EncodingException {
        if (length != size) {
            throw new EncodingException(
                    EncodingException.Reason.WRONG_LENGTH,
                    "an " + curveName + " key has " + size + " bytes, not " + length);
        }
    }

    static void checkSignatureLength(byte[] publicKey, byte[] signature) throws BadSignatureException {
        if (signature.length != 2 * publicKey.length) {
            throw new BadSignatureException(
                    BadSignatureException.Reason.WRONG_LENGTH,
                    "the EdDSA signature has " + signature.length + " bytes, not " + 2 * publicKey.length);
        }
    }

    private static final class Replay extends SecureRandom {
        private static final long serialVersionUID = 1L;

        private final byte[] seed;

        Replay(byte[] seed) {
            this.seed = seed;
        }

        @Override
        public void nextBytes(byte[] bytes) {
            System.arraycopy(seed, 0, bytes, 0, Math.min(seed.length, bytes.length));
        }
    }
}
