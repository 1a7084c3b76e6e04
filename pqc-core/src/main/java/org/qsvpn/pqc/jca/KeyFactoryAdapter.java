package org.qsvpn.pqc.jca;

import java.security.InvalidKeyException;
import java.security.Key;
import java.security.KeyFactorySpi;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.KeySpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.PrivateKeyForm;
import org.qsvpn.pqc.PrivatePart;
import org.qsvpn.pqc.PublicPart;
import org.qsvpn.pqc.internal.keyinfo.SubjectPublicKeyInfos;

/** Reads and writes SubjectPublicKeyInfo and PKCS#8, and adopts other providers' keys. */
final class KeyFactoryAdapter extends KeyFactorySpi {
    private final ServiceScope scope;

    KeyFactoryAdapter(ServiceScope scope) {
        this.scope = scope;
    }

    @Override
    protected PublicKey engineGeneratePublic(KeySpec spec) throws InvalidKeySpecException {
        if (!(spec instanceof X509EncodedKeySpec encoded)) {
            throw new InvalidKeySpecException("a public key needs an X509EncodedKeySpec");
        }
        try {
            PublicPart part = SubjectPublicKeyInfos.decode(encoded.getEncoded());
            scope.require(part.algorithm());
            return new JcaPublicKey(part);
        } catch (EncodingException | InvalidKeyException e) {
            throw new InvalidKeySpecException(e.getMessage(), e);
        }
    }

    @Override
    protected PrivateKey engineGeneratePrivate(KeySpec spec) throws InvalidKeySpecException {
        if (!(spec instanceof PKCS8EncodedKeySpec encoded)) {
            throw new InvalidKeySpecException("a private key needs a PKCS8EncodedKeySpec");
        }
        try {
            JcaPrivateKey key = JcaPrivateKey.take(encoded.getEncoded());
            scope.require(key.part().algorithm());
            return key;
        } catch (EncodingException | InvalidKeyException e) {
            throw new InvalidKeySpecException(e.getMessage(), e);
        }
    }

    @Override
    protected <T extends KeySpec> T engineGetKeySpec(Key key, Class<T> type) throws InvalidKeySpecException {
        Key ours;
        try {
            ours = engineTranslateKey(key);
        } catch (InvalidKeyException e) {
            throw new InvalidKeySpecException(e.getMessage(), e);
        }
        if (ours instanceof PublicKey && type.isAssignableFrom(X509EncodedKeySpec.class)) {
            return type.cast(new X509EncodedKeySpec(ours.getEncoded()));
        }
        if (ours instanceof PrivateKey && type.isAssignableFrom(PKCS8EncodedKeySpec.class)) {
            byte[] encoding = ours.getEncoded();
            T spec = type.cast(new PKCS8EncodedKeySpec(encoding));
            Arrays.fill(encoding, (byte) 0);
            return spec;
        }
        throw new InvalidKeySpecException("the " + ours + " has no " + type.getSimpleName());
    }

    @Override
    protected Key engineTranslateKey(Key key) throws InvalidKeyException {
        if (key instanceof PublicKey publicKey) {
            return new JcaPublicKey(scope.accept(publicKey));
        }
        if (key instanceof PrivateKey privateKey) {
            PrivatePart part = scope.accept(privateKey);
            // BOTH keeps a seed where there is one, and is the expanded form where there is none.
            return key instanceof JcaPrivateKey ? key : new JcaPrivateKey(part, PrivateKeyForm.BOTH);
        }
        throw new InvalidKeyException(scope.name() + " has only public and private keys");
    }
}
