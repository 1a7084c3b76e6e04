package org.qsvpn.pqc.jca;

import java.security.InvalidKeyException;
import java.security.PrivateKey;
import java.security.PublicKey;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.Algorithm;
import org.qsvpn.pqc.PrivatePart;
import org.qsvpn.pqc.PublicPart;
import org.qsvpn.pqc.internal.table.AlgorithmTable;
import org.qsvpn.pqc.internal.table.AlgorithmTable.Family;
import org.qsvpn.pqc.internal.table.AlgorithmTable.Row;

/** The keys that a service takes: those of one parameter set, or, if the set is null, of a whole family. */
record ServiceScope(Family family, @Nullable Row set) {
    String name() {
        return set == null ? family.standardName() : set.name();
    }

    Row defaultSet() {
        return set == null ? family.defaultSet() : set;
    }

    boolean covers(Row row) {
        return set == null ? row.family() == family : row.name().equals(set.name());
    }

    void require(Algorithm algorithm) throws InvalidKeyException {
        if (!covers(AlgorithmTable.of(algorithm))) {
            throw new InvalidKeyException("the key is for " + algorithm.standardName() + ", not " + name());
        }
    }

    PublicPart accept(@Nullable PublicKey key) throws InvalidKeyException {
        if (key == null) {
            throw new InvalidKeyException("the key is null");
        }
        PublicPart part = JcaKeys.fromJca(key);
        require(part.algorithm());
        return part;
    }

    PrivatePart accept(@Nullable PrivateKey key) throws InvalidKeyException {
        if (key == null) {
            throw new InvalidKeyException("the key is null");
        }
        PrivatePart part = JcaKeys.fromJca(key);
        require(part.algorithm());
        return part;
    }
}
