package org.qsvpn.tls.jsse;

import java.net.Socket;
import java.security.InvalidAlgorithmParameterException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.NoSuchAlgorithmException;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.UnrecoverableKeyException;
import java.security.cert.X509Certificate;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactorySpi;
import javax.net.ssl.ManagerFactoryParameters;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.tls.Credential;
import org.qsvpn.x509.Identity;
import org.qsvpn.x509.keys.PrivateKeyInfo;

/** A key manager that knows every type of key on every JDK. */
final class IdentityKeyManager extends X509ExtendedKeyManager {
    private record Entry(String alias, Identity identity, Credential credential) {
        boolean isIssuedBy(Principal @Nullable [] issuers) {
            return issuers == null
                    || issuers.length == 0
                    || identity.chain().stream()
                            .anyMatch(certificate -> List.of(issuers)
                                    .contains(certificate.issuer().toJca()));
        }
    }

    private final List<Entry> entries;

    IdentityKeyManager(Map<String, Identity> byAlias) {
        entries = byAlias.entrySet().stream()
                .map(entry -> new Entry(entry.getKey(), entry.getValue(), Credential.of(entry.getValue())))
                .toList();
    }

    /** Returns all that the issuers allow, since the engine chooses better than JSSE's questions let a manager. */
    List<Credential> credentials(Principal @Nullable [] issuers) {
        return entries.stream()
                .filter(entry -> entry.isIssuedBy(issuers))
                .map(Entry::credential)
                .toList();
    }

    private Stream<Entry> matching(String keyType, Principal @Nullable [] issuers) {
        return entries.stream()
                .filter(entry ->
                        JcaForms.keyTypeNames(entry.identity.key().type()).contains(keyType))
                .filter(entry -> entry.isIssuedBy(issuers));
    }

    private @Nullable String chooseForName(
            String keyType, Principal @Nullable [] issuers, @Nullable SSLSession handshake) {
        Optional<String> name = handshake instanceof ExtendedSSLSession extended
                ? ServerNames.hostIn(extended.getRequestedServerNames())
                : Optional.empty();
        // A certificate of a type that is asked for later beats one for another name.
        Predicate<Entry> named =
                entry -> name.filter(entry.identity.certificate()::matchesHost).isPresent();
        boolean anyNamed = entries.stream().anyMatch(named);
        return matching(keyType, issuers)
                .filter(entry -> !anyNamed || named.test(entry))
                .map(Entry::alias)
                .findFirst()
                .orElse(null);
    }

    private Optional<Identity> identity(String alias) {
        return entries.stream()
                .filter(entry -> entry.alias.equals(alias))
                .map(Entry::identity)
                .findFirst();
    }

    @Override
    public String @Nullable [] getClientAliases(String keyType, Principal @Nullable [] issuers) {
        String[] aliases = matching(keyType, issuers).map(Entry::alias).toArray(String[]::new);
        return aliases.length == 0 ? null : aliases;
    }

    @Override
    public String @Nullable [] getServerAliases(String keyType, Principal @Nullable [] issuers) {
        return getClientAliases(keyType, issuers);
    }

    @Override
    public @Nullable String chooseClientAlias(
            String[] keyTypes, Principal @Nullable [] issuers, @Nullable Socket socket) {
        return Stream.of(keyTypes)
                .flatMap(type -> matching(type, issuers))
                .map(Entry::alias)
                .findFirst()
                .orElse(null);
    }

    @Override
    public @Nullable String chooseEngineClientAlias(
            String[] keyTypes, Principal @Nullable [] issuers, @Nullable SSLEngine engine) {
        return chooseClientAlias(keyTypes, issuers, null);
    }

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal @Nullable [] issuers, @Nullable Socket socket) {
        return chooseForName(keyType, issuers, socket instanceof SSLSocket tls ? tls.getHandshakeSession() : null);
    }

    @Override
    public @Nullable String chooseEngineServerAlias(
            String keyType, Principal @Nullable [] issuers, @Nullable SSLEngine engine) {
        return chooseForName(keyType, issuers, engine == null ? null : engine.getHandshakeSession());
    }

    @Override
    public X509Certificate @Nullable [] getCertificateChain(String alias) {
        return identity(alias).map(identity -> JcaForms.of(identity.chain())).orElse(null);
    }

    @Override
    public @Nullable PrivateKey getPrivateKey(String alias) {
        return identity(alias).map(identity -> identity.key().toJca()).orElse(null);
    }

    /** Reads every private key of a key store, once. */
    static final class Factory extends KeyManagerFactorySpi {
        private @Nullable IdentityKeyManager manager;

        @Override
        protected void engineInit(@Nullable KeyStore store, char @Nullable [] password)
                throws KeyStoreException, NoSuchAlgorithmException, UnrecoverableKeyException {
            Map<String, Identity> byAlias = new LinkedHashMap<>();
            try {
                if (store != null) {
                    for (String alias : Collections.list(store.aliases())) {
                        if (store.entryInstanceOf(alias, KeyStore.PrivateKeyEntry.class)) {
                            PrivateKeyInfo key = PrivateKeyInfo.fromJca((PrivateKey) store.getKey(alias, password));
                            byAlias.put(
                                    alias, Identity.of(key, JcaForms.parse(List.of(store.getCertificateChain(alias)))));
                        }
                    }
                }
                manager = new IdentityKeyManager(byAlias);
            } catch (EncodingException | IllegalArgumentException e) {
                byAlias.values().forEach(Identity::close);
                throw new KeyStoreException("an entry of the key store is unusable: " + e.getMessage(), e);
            }
        }

        @Override
        protected void engineInit(ManagerFactoryParameters parameters) throws InvalidAlgorithmParameterException {
            throw new InvalidAlgorithmParameterException("this factory takes a KeyStore; see also PqcTls.keyManager");
        }

        @Override
        protected KeyManager[] engineGetKeyManagers() {
            if (manager == null) {
                throw new IllegalStateException("the KeyManagerFactory is not initialised: call init");
            }
            return new KeyManager[] {manager};
        }
    }
}
