package org.qsvpn.tls.jsse;

import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.qsvpn.tls.TlsSettings;

/**
 * The JSSE provider {@code PQCTLS}: the {@code SSLContext} {@code TLSv1.3} (also {@code TLS} and {@code Default}), and
 * the {@code KeyManagerFactory} and {@code TrustManagerFactory} {@code PQC}. Pass it to {@code getInstance}, or install
 * it.
 */
public final class PqcTlsProvider extends Provider {
    /** The name under which the provider is installed. */
    public static final String NAME = "PQCTLS";

    private static final long serialVersionUID = 1L;

    /** Makes a provider whose contexts allow post-quantum groups alone, and issue tickets. */
    public PqcTlsProvider() {
        this(() -> TlsSettings.defaults().withTicketsIssued(SessionCache.DEFAULT_LIFETIME));
    }

    /**
     * Makes a provider whose contexts start from {@code settings}. Managers given to {@code init} replace their
     * credentials and their trust.
     */
    public PqcTlsProvider(TlsSettings settings) {
        this(() -> settings);
        Objects.requireNonNull(settings);
    }

    private PqcTlsProvider(Supplier<TlsSettings> settings) {
        super(NAME, "0.1", "Post-quantum TLS 1.3");
        offer(
                "SSLContext",
                Parameters.PROTOCOL,
                List.of("TLS"),
                ContextAdapter.class,
                () -> new ContextAdapter(settings.get()));
        offer(
                "SSLContext",
                "Default",
                List.of(),
                ContextAdapter.class,
                () -> ContextAdapter.ofSystemProperties(settings.get()));
        offer("KeyManagerFactory", "PQC", List.of(), IdentityKeyManager.Factory.class, IdentityKeyManager.Factory::new);
        offer("TrustManagerFactory", "PQC", List.of(), PathTrustManager.Factory.class, PathTrustManager.Factory::new);
    }

    private <T> void offer(String type, String algorithm, List<String> aliases, Class<T> kind, Maker<T> maker) {
        putService(new Service(this, type, algorithm, kind.getName(), aliases, null) {
            @Override
            public Object newInstance(@Nullable Object unused) throws NoSuchAlgorithmException {
                return maker.make();
            }
        });
    }

    private interface Maker<T> {
        T make() throws NoSuchAlgorithmException;
    }
}
