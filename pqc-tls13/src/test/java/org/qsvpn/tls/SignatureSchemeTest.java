package org.qsvpn.tls;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.qsvpn.tls.internal.message.CodePoints;
import org.qsvpn.tls.protocol.QuantumSafety;
import org.qsvpn.tls.protocol.SignatureScheme;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;
import org.qsvpn.x509.keys.KeyType;

class SignatureSchemeTest {
    private final TestPki pki = TestPki.usual();

    @ParameterizedTest
    @EnumSource
    void rowAgreesWithItsKeyType(SignatureScheme scheme) {
        assertEquals(scheme.keyType().isPostQuantum(), scheme.isPostQuantum());
        assertEquals(scheme.signingScheme().isPostQuantum(), scheme.isPostQuantum());
        assertEquals(scheme, SignatureScheme.named(scheme.standardName()));
        assertEquals(Optional.of(scheme), CodePoints.scheme(scheme.code()));
        if (scheme.keyType().kind() == KeyType.Kind.COMPOSITE) {
            String oid = scheme.keyType().oid();
            assertEquals(0xFF80 + Integer.parseInt(oid.substring(oid.lastIndexOf('.') + 1)), scheme.code());
        }
    }

    /** One of each family that OpenSSL cannot be tried with. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SLH-DSA-SHAKE-128f",
                "Falcon-512",
                "Falcon-1024",
                "MLDSA65-ECDSA-P256-SHA512",
                "MLDSA44-Ed25519-SHA512"
            })
    void signsAHandshake(String keyType) throws TlsException {
        List<SignatureScheme> only = List.of(SignatureScheme.named(keyType));
        Credential credential = Credential.of(pki.serverFor(TestPki.HOST, keyType));
        Pair pair = new Pair(
                pki.clientSettings().withSignatureSchemes(only),
                pki.serverSettings().withSignatureSchemes(only).withCredentials(credential));
        assertEquals(Optional.of(only.get(0)), pair.connect().client.session().peerScheme());
        assertEquals(QuantumSafety.FULL, pair.client.session().quantumSafety());
    }

    @Test
    void privateCodePointsAreOffUnlessNamed() {
        TlsSettings falcon =
                pki.serverSettings().withCredentials(Credential.of(pki.serverFor(TestPki.HOST, "Falcon-512")));
        List<SignatureScheme> named = List.of(SignatureScheme.FALCON512);
        Pair.assertSays(
                "falcon512, which is off until the settings name it",
                new Pair(pki.clientSettings().withSignatureSchemes(named), falcon)
                        .assertServerRefuses(Reason.NO_COMMON_SIGNATURE_SCHEME, 40));
        Pair.assertSays(
                "the peer accepts no Falcon certificate",
                new Pair(pki.clientSettings(), falcon.withSignatureSchemes(named))
                        .assertServerRefuses(Reason.NO_COMMON_SIGNATURE_SCHEME, 40));
    }
}
