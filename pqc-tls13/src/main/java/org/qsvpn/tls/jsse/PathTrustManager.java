package org.qsvpn.tls.jsse;

import java.net.Socket;
import java.security.InvalidAlgorithmParameterException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.NoSuchAlgorithmException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.ManagerFactoryParameters;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.TrustManagerFactorySpi;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.x509.Certificate;
import org.qsvpn.x509.path.PathValidator;
import org.qsvpn.x509.path.Purpose;

/** A trust manager that checks post-quantum chains on every JDK. It serves any provider's contexts. */
final class PathTrustManager extends X509ExtendedTrustManager {
    private final PathValidator validator;

    PathTrustManager(PathValidator validator) {
        this.validator = Objects.requireNonNull(validator);
    }

    /** Returns the JDK's own manager for its trust store, since it alone knows which of those CAs are distrusted. */
    static X509TrustManager ofSystem() throws NoSuchAlgorithmException, KeyStoreException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
        factory.init((KeyStore) null);
        return (X509TrustManager) factory.getTrustManagers()[0];
    }

    PathValidator validator() {
        return validator;
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        check(chain, Purpose.TLS_CLIENT, new SSLParameters(), null);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        check(chain, Purpose.TLS_SERVER, new SSLParameters(), null);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, @Nullable Socket socket)
            throws CertificateException {
        check(chain, Purpose.TLS_CLIENT, socket);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, @Nullable Socket socket)
            throws CertificateException {
        check(chain, Purpose.TLS_SERVER, socket);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, @Nullable SSLEngine engine)
            throws CertificateException {
        check(chain, Purpose.TLS_CLIENT, engine);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, @Nullable SSLEngine engine)
            throws CertificateException {
        check(chain, Purpose.TLS_SERVER, engine);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return JcaForms.of(validator.anchors());
    }

    private void check(X509Certificate[] chain, Purpose peer, @Nullable Object connection) throws CertificateException {
        if (connection instanceof SSLEngine engine) {
            check(chain, peer, engine.getSSLParameters(), engine.getHandshakeSession());
        } else if (connection instanceof SSLSocket socket) {
            check(chain, peer, socket.getSSLParameters(), socket.getHandshakeSession());
        } else {
            check(chain, peer, new SSLParameters(), null);
        }
    }

    private void check(X509Certificate[] chain, Purpose peer, SSLParameters parameters, @Nullable SSLSession handshake)
            throws CertificateException {
        Optional<String> name = ServerNames.expected(parameters.getEndpointIdentificationAlgorithm(), handshake, peer);
        try {
            List<Certificate> path = validator
                    .validate(JcaForms.parse(List.of(chain)), peer, Instant.now(), name.orElse(null))
                    .certificates();
            if (parameters.getAlgorithmConstraints() != null) {
                TrustCheck.requirePermitted(path, parameters.getAlgorithmConstraints());
            }
        } catch (EncodingException e) {
            throw new CertificateException(e.getMessage(), e);
        }
    }

    /** Trusts the certificate entries of a key store, and the first certificate of each key entry, as the JDK does. */
    static final class Factory extends TrustManagerFactorySpi {
        private @Nullable TrustManager manager;

        @Override
        protected void engineInit(@Nullable KeyStore store) throws KeyStoreException {
            try {
                manager = store == null ? ofSystem() : new PathTrustManager(PathValidator.trusting(anchorsIn(store)));
            } catch (EncodingException | NoSuchAlgorithmException | IllegalArgumentException e) {
                throw new KeyStoreException("the trust store is unusable: " + e.getMessage(), e);
            }
        }

        private static List<Certificate> anchorsIn(KeyStore store) throws KeyStoreException, EncodingException {
            List<java.security.cert.Certificate> anchors = new ArrayList<>();
            for (String alias : Collections.list(store.aliases())) {
                Optional.ofNullable(store.getCertificate(alias)).ifPresent(anchors::add);
            }
            return JcaForms.parse(anchors);
        }

        @Override
        protected void engineInit(ManagerFactoryParameters parameters) throws InvalidAlgorithmParameterException {
            throw new InvalidAlgorithmParameterException("this factory takes a KeyStore; see also PqcTls.trustManager");
        }

        @Override
        protected TrustManager[] engineGetTrustManagers() {
            if (manager == null) {
                throw new IllegalStateException("the TrustManagerFactory is not initialised: call init");
            }
            return new TrustManager[] {manager};
        }
    }
}
