package org.qsvpn.tls.jsse;

import java.security.Principal;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;
import org.qsvpn.x509.path.Purpose;

/** The engine or socket of a connection. Managers have a method for each, and want to be handed the object. */
interface Owner {
    void checkTrusted(X509ExtendedTrustManager manager, X509Certificate[] chain, String authType, Purpose peer)
            throws CertificateException;

    @Nullable
    String chooseAlias(X509KeyManager manager, String keyType, Principal @Nullable [] issuers);

    /** Returns the caller's choice of application protocol, if it has set a selector. */
    Optional<Function<List<String>, String>> protocolSelector();

    record OfEngine(SSLEngine engine) implements Owner {
        @Override
        public void checkTrusted(
                X509ExtendedTrustManager manager, X509Certificate[] chain, String authType, Purpose peer)
                throws CertificateException {
            if (peer == Purpose.TLS_SERVER) {
                manager.checkServerTrusted(chain, authType, engine);
            } else {
                manager.checkClientTrusted(chain, authType, engine);
            }
        }

        @Override
        public @Nullable String chooseAlias(X509KeyManager manager, String keyType, Principal @Nullable [] issuers) {
            String[] keyTypes = {keyType};
            if (manager instanceof X509ExtendedKeyManager extended) {
                return engine.getUseClientMode()
                        ? extended.chooseEngineClientAlias(keyTypes, issuers, engine)
                        : extended.chooseEngineServerAlias(keyType, issuers, engine);
            }
            return engine.getUseClientMode()
                    ? manager.chooseClientAlias(keyTypes, issuers, null)
                    : manager.chooseServerAlias(keyType, issuers, null);
        }

        @Override
        public Optional<Function<List<String>, String>> protocolSelector() {
            return Optional.ofNullable(engine.getHandshakeApplicationProtocolSelector())
                    .map(selector -> offered -> selector.apply(engine, offered));
        }
    }

    record OfSocket(SSLSocket socket) implements Owner {
        @Override
        public void checkTrusted(
                X509ExtendedTrustManager manager, X509Certificate[] chain, String authType, Purpose peer)
                throws CertificateException {
            if (peer == Purpose.TLS_SERVER) {
                manager.checkServerTrusted(chain, authType, socket);
            } else {
                manager.checkClientTrusted(chain, authType, socket);
            }
        }

        @Override
        public @Nullable String chooseAlias(X509KeyManager manager, String keyType, Principal @Nullable [] issuers) {
            return socket.getUseClientMode()
                    ? manager.chooseClientAlias(new String[] {keyType}, issuers, socket)
                    : manager.chooseServerAlias(keyType, issuers, socket);
        }

        @Override
        public Optional<Function<List<String>, String>> protocolSelector() {
            return Optional.ofNullable(socket.getHandshakeApplicationProtocolSelector())
                    .map(selector -> offered -> selector.apply(socket, offered));
        }
    }
}
