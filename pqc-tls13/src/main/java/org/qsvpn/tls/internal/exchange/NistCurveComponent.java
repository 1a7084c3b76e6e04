package org.qsvpn.tls.internal.exchange;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.interfaces.ECPublicKey;
import java.security.spec.ECFieldFp;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.ECParameterSpec;
import java.security.spec.ECPoint;
import java.security.spec.ECPublicKeySpec;
import java.security.spec.EllipticCurve;
import javax.crypto.KeyAgreement;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.Secret;

/** ECDH on a NIST curve, by the JDK, with uncompressed points (RFC 9846, 4.3.8.2). */
record NistCurveComponent(String jdkName, int fieldSize) implements CurveComponent {
    private static final byte UNCOMPRESSED = 4;

    @Override
    public int offerSize() {
        return 1 + 2 * fieldSize;
    }

    @Override
    public Key generate(SecureRandom random) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec(jdkName), random);
            return new CurveKey(generator.generateKeyPair(), fieldSize);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JDK lacks " + jdkName, e);
        }
    }

    private record CurveKey(KeyPair pair, int fieldSize) implements Key {
        @Override
        public byte[] offer() {
            ECPoint point = ((ECPublicKey) pair.getPublic()).getW();
            byte[] offer = new byte[1 + 2 * fieldSize];
            offer[0] = UNCOMPRESSED;
            putCoordinate(point.getAffineX(), offer, 1 + fieldSize);
            putCoordinate(point.getAffineY(), offer, offer.length);
            return offer;
        }

        private void putCoordinate(BigInteger value, byte[] target, int end) {
            byte[] signed = value.toByteArray();
            int length = Math.min(signed.length, fieldSize);
            System.arraycopy(signed, signed.length - length, target, end - length, length);
        }

        @Override
        public Secret finish(byte[] answer) throws EncodingException {
            ECParameterSpec parameters = ((ECPublicKey) pair.getPublic()).getParams();
            BigInteger x = new BigInteger(1, answer, 1, fieldSize);
            BigInteger y = new BigInteger(1, answer, 1 + fieldSize, fieldSize);
            if (answer[0] != UNCOMPRESSED || !isOn(parameters.getCurve(), x, y)) {
                throw new EncodingException(
                        EncodingException.Reason.OUT_OF_RANGE, "it is not an uncompressed point of the curve");
            }
            try {
                ECPublicKeySpec peer = new ECPublicKeySpec(new ECPoint(x, y), parameters);
                KeyAgreement agreement = KeyAgreement.getInstance("ECDH");
                agreement.init(pair.getPrivate());
                agreement.doPhase(KeyFactory.getInstance("EC").generatePublic(peer), true);
                return Secret.take(agreement.generateSecret());
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException("this JDK's ECDH refuses a point of the curve", e);
            }
        }

        /** These curves have cofactor 1, so a point on the curve is in the right group. */
        private static boolean isOn(EllipticCurve curve, BigInteger x, BigInteger y) {
            BigInteger p = ((ECFieldFp) curve.getField()).getP();
            BigInteger right = x.multiply(x).add(curve.getA()).multiply(x).add(curve.getB());
            return x.compareTo(p) < 0
                    && y.compareTo(p) < 0
                    && y.multiply(y).subtract(right).mod(p).signum() == 0;
        }

        @Override
        public void close() {
            // The JDK's EC keys cannot be wiped.
        }
    }
}
