package org.qsvpn.tls.jsse;

import java.security.GeneralSecurityException;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.tls.Credential;
import org.qsvpn.tls.protocol.PeerOffer;
import org.qsvpn.tls.protocol.SignatureScheme;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;
import org.qsvpn.x509.Certificate;
import org.qsvpn.x509.Identity;
import org.qsvpn.x509.Name;
import org.qsvpn.x509.keys.PrivateKeyInfo;

/** Gets credentials out of a key manager. */
final class ManagedKeys {
    private static final int MAX_CACHED = 256;

    private final X509KeyManager manager;
    /** Reading a key costs more than signing with it. A manager that reloads gives a new chain, and so a new entry. */
    private final Map<List<Certificate>, Credential> cache = new ConcurrentHashMap<>();

    ManagedKeys(X509KeyManager manager) {
        this.manager = manager;
    }

    /** Returns candidates for a peer, asking the manager for the types of key in the order of {@code allowed}. */
    List<Credential> find(PeerOffer offer, List<SignatureScheme> allowed, Owner owner, boolean client)
            throws TlsException {
        Principal[] issuers = offer.authorities().isEmpty()
                ? null
                : offer.authorities().stream().map(Name::toJca).toArray(Principal[]::new);
        if (manager instanceof IdentityKeyManager own) {
            return own.credentials(client ? issuers : null);
        }
        List<SignatureScheme> common =
                allowed.stream().filter(offer.signatureSchemes()::contains).toList();
        List<String> keyTypes = common.stream()
                .flatMap(scheme -> JcaForms.keyTypeNames(scheme.keyType()).stream())
                .distinct()
                .toList();
        try {
            for (String keyType : keyTypes) {
                String chosen = owner.chooseAlias(manager, keyType, issuers);
                if (chosen == null) {
                    continue;
                }
                Optional<Credential> found = firstFitting(new String[] {chosen}, common);
                if (found.isEmpty()) {
                    // A manager chooses by family, so its choice may be of a parameter set that the peer lacks.
                    found = firstFitting(
                            client
                                    ? manager.getClientAliases(keyType, issuers)
                                    : manager.getServerAliases(keyType, issuers),
                            common);
                }
                if (found.isPresent()) {
                    return List.of(found.get());
                }
            }
        } catch (EncodingException e) {
            throw new TlsException(Reason.INTERNAL_ERROR, "the key manager's entry is unusable: " + e.getMessage(), e);
        }
        if (client) {
            return List.of();
        }
        throw new TlsException(
                Reason.NO_COMMON_SIGNATURE_SCHEME,
                "the key manager has no certificate for any of the schemes " + common);
    }

    private Optional<Credential> firstFitting(String @Nullable [] aliases, List<SignatureScheme> schemes)
            throws EncodingException {
        for (String alias : Objects.requireNonNullElse(aliases, new String[0])) {
            X509Certificate[] stored = manager.getCertificateChain(alias);
            PrivateKey key = manager.getPrivateKey(alias);
            if (stored != null && stored.length > 0 && key != null) {
                Credential credential = credential(JcaForms.parse(List.of(stored)), key);
                for (SignatureScheme scheme : schemes) {
                    if (scheme.fits(credential.chain().get(0).publicKey())) {
                        return Optional.of(credential);
                    }
                }
            }
        }
        return Optional.empty();
    }

    private Credential credential(List<Certificate> chain, PrivateKey key) throws EncodingException {
        if (key.getFormat() == null) {
            return Credential.of(chain, (scheme, message) -> signInPlace(key, scheme, message));
        }
        Credential credential = cache.get(chain);
        if (credential == null) {
            credential = Credential.of(Identity.of(PrivateKeyInfo.fromJca(key), chain));
            if (cache.size() >= MAX_CACHED) {
                cache.clear();
            }
            cache.put(chain, credential);
        }
        return credential;
    }

    /** For a key that cannot leave its hardware. */
    static CompletionStage<byte[]> signInPlace(PrivateKey key, SignatureScheme scheme, byte[] message) {
        try {
            return CompletableFuture.completedFuture(JcaForms.sign(key, scheme, message));
        } catch (GeneralSecurityException e) {
            return CompletableFuture.failedFuture(e);
        }
    }
}
