package org.qsvpn.pqc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qsvpn.pqc.catalog.Algorithms;
import org.qsvpn.pqc.internal.table.AlgorithmTable;
import org.qsvpn.pqc.mldsa.MlDsa;

class AlgorithmsTest {
    @Test
    void findsASetByNameInAnyCaseOrByOid() throws Exception {
        assertSame(MlDsa.ML_DSA_65, Algorithms.named("ml-dsa-65"));
        assertSame(MlDsa.ML_DSA_65, Algorithms.named("2.16.840.1.101.3.4.3.18"));
        assertEquals(
                AlgorithmTable.rows().size(),
                Algorithms.all().stream().distinct().count());
    }

    @ParameterizedTest
    @CsvSource({
        "kyber768, successor is ML-KEM-768",
        "CRYSTALS-Kyber, successor is ML-KEM",
        "dilithium3, successor is ML-DSA-65",
        "SPHINCS+-SHA2-128f-simple, successor is SLH-DSA",
        "FN-DSA-512, will not interoperate",
        "RSA, unknown algorithm RSA"
    })
    void explainsANameThatItRefuses(String name, String explanation) {
        String message = assertThrows(IllegalArgumentException.class, () -> Algorithms.named(name))
                .getMessage();
        assertTrue(message.contains(explanation), message);
    }
}
