package org.qsvpn.pqc.jca;

import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidParameterException;
import java.security.KeyPair;
import java.security.KeyPairGeneratorSpi;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.NamedParameterSpec;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.PrivateKeyForm;
import org.qsvpn.pqc.PrivatePart;
import org.qsvpn.pqc.internal.table.AlgorithmTable;
import org.qsvpn.pqc.internal.table.AlgorithmTable.Row;

/** Generates key pairs. A {@link NamedParameterSpec} chooses the set within a family. */
final class KeyPairGeneratorAdapter extends KeyPairGeneratorSpi {
    /** The key size by which the JDK's own generators take a generator and nothing else. */
    private static final int KEEP_PARAMETERS = -1;

    private final ServiceScope scope;
    private final PrivateKeyForm form;
    private Row set;
    private @Nullable SecureRandom random;

    KeyPairGeneratorAdapter(ServiceScope scope, PrivateKeyForm form) {
        this.scope = scope;
        this.form = form;
        this.set = scope.defaultSet();
    }

    @Override
    public void initialize(int keySize, @Nullable SecureRandom random) {
        if (keySize != KEEP_PARAMETERS) {
            throw new InvalidParameterException(scope.name() + " has no key size; pass a NamedParameterSpec");
        }
        this.random = random;
    }

    @Override
    public void initialize(AlgorithmParameterSpec parameters, @Nullable SecureRandom random)
            throws InvalidAlgorithmParameterException {
        if (!(parameters instanceof NamedParameterSpec named)) {
            throw new InvalidAlgorithmParameterException(scope.name() + " takes a NamedParameterSpec");
        }
        Optional<Row> row = AlgorithmTable.byName(named.getName());
        if (row.isEmpty()) {
            throw new InvalidAlgorithmParameterException(AlgorithmTable.explainUnknown(named.getName()));
        }
        if (!scope.covers(row.get())) {
            throw new InvalidAlgorithmParameterException(
                    "this generator is for " + scope.name() + ", not " + named.getName());
        }
        this.set = row.get();
        this.random = random;
    }

    @Override
    public KeyPair generateKeyPair() {
        PrivatePart key =
                random == null ? set.algorithm().generate() : set.algorithm().generate(random);
        return new KeyPair(new JcaPublicKey(key.publicKey()), new JcaPrivateKey(key, form));
    }
}
