package org.qsvpn.x509.keys;

import java.security.SecureRandom;
import org.qsvpn.pqc.BadSignatureException;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.PrivateKeyForm;
import org.qsvpn.pqc.internal.der.DerReader;

/** Reads and makes the keys of one type, without their SPKI or PKCS#8 envelope. */
interface KeyCodec {
    PublicMaterial readPublic(byte[] bits) throws EncodingException;

    PrivateMaterial readPrivate(DerReader field) throws EncodingException;

    PrivateMaterial generate(SecureRandom random);

    /** A checked public key. */
    interface PublicMaterial {
        /** Returns the contents of the SPKI's BIT STRING, in one form for each key. The caller does not change them. */
        byte[] bits();

        /** Verifies under a scheme that is known to fit. */
        void verify(SigningScheme scheme, byte[] message, byte[] signature) throws BadSignatureException;
    }

    /** A checked private key. */
    interface PrivateMaterial {
        PublicMaterial publicKey();

        /** Returns the privateKey field of PKCS#8, for the caller to wipe. */
        byte[] field(PrivateKeyForm form);

        /** Signs under a scheme that is known to fit. */
        byte[] sign(SigningScheme scheme, byte[] message, SecureRandom random);

        void close();
    }
}
