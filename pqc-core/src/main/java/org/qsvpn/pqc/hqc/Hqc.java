package org.qsvpn.pqc.hqc;

import java.security.SecureRandom;
import org.qsvpn.pqc.DecapsulationKey;
import org.qsvpn.pqc.EncapsulationKey;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.KemAlgorithm;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.internal.hqc.HqcParameters;
import org.qsvpn.pqc.internal.hqc.HqcScheme;
import org.qsvpn.pqc.internal.kem.ByteKeys;

/**
 * <b>Preview:</b> the parameter sets of HQC in its version of 2025-08-22. HQC is not yet a standard. The standard will
 * not interoperate with this version, and will get constants of its own, so use these for keys that live for one
 * connection. Keys have no seed form, and secrets have 32 bytes.
 */
@SuppressWarnings("ImmutableEnumChecker") // The scheme has no state.
public enum Hqc implements KemAlgorithm {
    /** Security category 1: public keys of 2,241 bytes, ciphertexts of 4,433. */
    HQC_1(1, HqcParameters.HQC_1),
    /** Security category 3: public keys of 4,514 bytes, ciphertexts of 8,978. */
    HQC_3(3, HqcParameters.HQC_3),
    /** Security category 5: public keys of 7,237 bytes, ciphertexts of 14,421. */
    HQC_5(5, HqcParameters.HQC_5);

    private final String standardName;
    private final int securityCategory;
    private final HqcParameters parameters;
    private final ByteKeys keys;

    Hqc(int securityCategory, HqcParameters parameters) {
        this.standardName = name().replace('_', '-');
        this.securityCategory = securityCategory;
        this.parameters = parameters;
        this.keys = new ByteKeys(this, new HqcScheme(parameters));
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
        return parameters.publicKeySize();
    }

    @Override
    public int privateKeySize() {
        return parameters.privateKeySize();
    }

    @Override
    public int ciphertextSize() {
        return parameters.ciphertextSize();
    }

    @Override
    public int secretSize() {
        return HqcParameters.SEED_SIZE;
    }

    @Override
    public DecapsulationKey generate(SecureRandom random) {
        return keys.generate(random);
    }

    /** Checks and reads a public key. Its padding bits must be zero. */
    @Override
    public EncapsulationKey parsePublicKey(byte[] encoded) throws EncodingException {
        return keys.parsePublicKey(encoded);
    }

    /** Reads a private key, which must be the one that its last 32 bytes derive. The caller still owns the secret. */
    @Override
    public DecapsulationKey parsePrivateKey(Secret encoded) throws EncodingException {
        return keys.parsePrivateKey(encoded);
    }

    /** Returns the standard name. */
    @Override
    public String toString() {
        return standardName;
    }
}
