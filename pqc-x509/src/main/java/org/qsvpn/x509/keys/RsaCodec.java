package org.qsvpn.x509.keys;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.security.interfaces.RSAPrivateCrtKey;
import java.security.spec.RSAKeyGenParameterSpec;
import java.security.spec.RSAPrivateCrtKeySpec;
import java.security.spec.RSAPublicKeySpec;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.EncodingException.Reason;
import org.qsvpn.pqc.internal.der.Der;
import org.qsvpn.pqc.internal.der.DerReader;
import org.qsvpn.pqc.internal.der.Tag;

/**
 * RSAPublicKey and RSAPrivateKey (RFC 8017, A.1).
 *
 * @param minBits the shortest modulus to read
 * @param maxBits the longest modulus to read, which bounds the cost of a verification
 * @param newBits the size of a generated modulus
 */
record RsaCodec(int minBits, int maxBits, int newBits) implements KeyCodec {
    static final RsaCodec ANY_SIZE = new RsaCodec(1024, 16_384, 3072);

    private static final int MAX_EXPONENT_BITS = 64;
    private static final int PRIME_CERTAINTY = 100;

    static RsaCodec ofSize(int bits) {
        return new RsaCodec(bits, bits, bits);
    }

    @Override
    public ClassicalKeys.Public readPublic(byte[] bits) throws EncodingException {
        DerReader fields = DerReader.ofSequence(bits);
        ClassicalKeys.Public key = checked(fields.integer(), fields.integer());
        fields.end();
        return key;
    }

    private ClassicalKeys.Public checked(BigInteger n, BigInteger e) throws EncodingException {
        if (n.signum() <= 0 || !n.testBit(0) || e.compareTo(ONE) <= 0 || !e.testBit(0)) {
            throw new EncodingException(Reason.OUT_OF_RANGE, "an RSA modulus and exponent are odd and above 1");
        }
        if (n.bitLength() < minBits || n.bitLength() > maxBits) {
            String allowed = minBits == maxBits ? "" + minBits : minBits + " to " + maxBits;
            throw new EncodingException(
                    Reason.UNSUPPORTED, "the RSA key has " + n.bitLength() + " bits, and must have " + allowed);
        }
        if (e.bitLength() > MAX_EXPONENT_BITS) {
            throw new EncodingException(Reason.LIMIT_EXCEEDED, "the RSA exponent has more than 64 bits");
        }
        return ClassicalKeys.publicKey("RSA", new RSAPublicKeySpec(n, e), encodePublic(n, e));
    }

    private static byte[] encodePublic(BigInteger n, BigInteger e) {
        return Der.sequence(Der.integer(n), Der.integer(e));
    }

    @Override
    public ClassicalKeys.Private readPrivate(DerReader field) throws EncodingException {
        int start = field.position();
        DerReader fields = field.last(Tag.SEQUENCE);
        if (fields.natural(Tag.INTEGER) != 0) {
            throw new EncodingException(Reason.UNSUPPORTED, "RSA keys with more than two primes are not supported");
        }
        BigInteger n = fields.integer();
        BigInteger e = fields.integer();
        ClassicalKeys.Public publicKey = checked(n, e);
        RSAPrivateCrtKeySpec spec = new RSAPrivateCrtKeySpec(
                n,
                e,
                below(n, fields),
                below(n, fields),
                below(n, fields),
                below(n, fields),
                below(n, fields),
                below(n, fields));
        fields.end();
        if (!isConsistent(spec)) {
            throw new EncodingException(Reason.INCONSISTENT, "the numbers of this RSA key do not belong together");
        }
        return new ClassicalKeys.Private(ClassicalKeys.privateKey("RSA", spec), field.since(start), publicKey);
    }

    private static BigInteger below(BigInteger n, DerReader fields) throws EncodingException {
        BigInteger value = fields.integer();
        if (value.signum() <= 0 || value.compareTo(n) >= 0) {
            throw new EncodingException(Reason.OUT_OF_RANGE, "a number of this RSA key is out of range");
        }
        return value;
    }

    /** Both factors are below n, so neither is 1 once their product is n. */
    private static boolean isConsistent(RSAPrivateCrtKeySpec key) {
        BigInteger p = key.getPrimeP();
        BigInteger q = key.getPrimeQ();
        return p.multiply(q).equals(key.getModulus())
                && fitsFactor(key, p, key.getPrimeExponentP())
                && fitsFactor(key, q, key.getPrimeExponentQ())
                && areInverse(q, key.getCrtCoefficient(), p)
                && p.isProbablePrime(PRIME_CERTAINTY)
                && q.isProbablePrime(PRIME_CERTAINTY);
    }

    private static boolean fitsFactor(RSAPrivateCrtKeySpec key, BigInteger factor, BigInteger exponent) {
        BigInteger order = factor.subtract(ONE);
        return areInverse(key.getPublicExponent(), exponent, order)
                && areInverse(key.getPublicExponent(), key.getPrivateExponent(), order);
    }

    private static boolean areInverse(BigInteger a, BigInteger b, BigInteger modulus) {
        return a.multiply(b).mod(modulus).equals(ONE);
    }

    @Override
    public ClassicalKeys.Private generate(SecureRandom random) {
        KeyPair pair =
                ClassicalKeys.generate("RSA", new RSAKeyGenParameterSpec(newBits, RSAKeyGenParameterSpec.F4), random);
        RSAPrivateCrtKey key = (RSAPrivateCrtKey) pair.getPrivate();
        byte[] field = Der.secretElement(
                Tag.SEQUENCE,
                Der.integer(0),
                Der.integer(key.getModulus()),
                Der.integer(key.getPublicExponent()),
                Der.integer(key.getPrivateExponent()),
                Der.integer(key.getPrimeP()),
                Der.integer(key.getPrimeQ()),
                Der.integer(key.getPrimeExponentP()),
                Der.integer(key.getPrimeExponentQ()),
                Der.integer(key.getCrtCoefficient()));
        byte[] bits = encodePublic(key.getModulus(), key.getPublicExponent());
        return new ClassicalKeys.Private(key, field, new ClassicalKeys.Public(pair.getPublic(), bits));
    }
}
