package org.qsvpn.pqc.frodo;

import java.security.SecureRandom;
import org.qsvpn.pqc.DecapsulationKey;
import org.qsvpn.pqc.EncapsulationKey;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.KemAlgorithm;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.internal.frodo.FrodoParameters;
import org.qsvpn.pqc.internal.frodo.FrodoScheme;
import org.qsvpn.pqc.internal.kem.ByteKeys;

/**
 * The parameter sets of FrodoKEM in its standard, salted variant, whose keys may be reused. AES or SHAKE expands the
 * public matrix. Keys have no seed form.
 */
@SuppressWarnings("ImmutableEnumChecker") // The scheme has no state.
public enum FrodoKem implements KemAlgorithm {
    /** Security category 1: public keys of 9,616 bytes, ciphertexts of 9,752, secrets of 16. */
    FRODO_640_AES("FrodoKEM-640-AES", 1, FrodoParameters.N640, true),
    /** As {@link #FRODO_640_AES}, with SHAKE128. */
    FRODO_640_SHAKE("FrodoKEM-640-SHAKE", 1, FrodoParameters.N640, false),
    /** Security category 3: public keys of 15,632 bytes, ciphertexts of 15,792, secrets of 24. */
    FRODO_976_AES("FrodoKEM-976-AES", 3, FrodoParameters.N976, true),
    /** As {@link #FRODO_976_AES}, with SHAKE128. */
    FRODO_976_SHAKE("FrodoKEM-976-SHAKE", 3, FrodoParameters.N976, false),
    /** Security category 5: public keys of 21,520 bytes, ciphertexts of 21,696, secrets of 32. */
    FRODO_1344_AES("FrodoKEM-1344-AES", 5, FrodoParameters.N1344, true),
    /** As {@link #FRODO_1344_AES}, with SHAKE128. */
    FRODO_1344_SHAKE("FrodoKEM-1344-SHAKE", 5, FrodoParameters.N1344, false);

    private final String standardName;
    private final int securityCategory;
    private final FrodoScheme scheme;

    FrodoKem(String standardName, int securityCategory, FrodoParameters parameters, boolean aes) {
        this.standardName = standardName;
        this.securityCategory = securityCategory;
        this.scheme = new FrodoScheme(parameters, aes);
    }

    @Override
    public String standardName() {
        return standardName;
    }

    @Override
    public int securityCategory() {
        return securityCategory;
    }

    @Override
    public int publicKeySize() {
        return scheme.publicKeySize();
    }

    @Override
    public int privateKeySize() {
        return scheme.privateKeySize();
    }

    @Override
    public int ciphertextSize() {
        return scheme.ciphertextSize();
    }

    @Override
    public int secretSize() {
        return scheme.secretSize();
    }

    @Override
    public DecapsulationKey generate(SecureRandom random) {
        return new ByteKeys(this, scheme).generate(random);
    }

    @Override
    public EncapsulationKey parsePublicKey(byte[] encoded) throws EncodingException {
        return new ByteKeys(this, scheme).parsePublicKey(encoded);
    }

    @Override
    public DecapsulationKey parsePrivateKey(Secret encoded) throws EncodingException {
        return new ByteKeys(this, scheme).parsePrivateKey(encoded);
    }

    /** Returns the standard name. */
    @Override
    public String toString() {
        return standardName;
    }
}
