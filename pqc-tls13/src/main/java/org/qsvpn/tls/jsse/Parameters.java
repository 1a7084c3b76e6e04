package org.qsvpn.tls.jsse;

import java.security.AlgorithmConstraints;
import java.security.CryptoPrimitive;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SNIMatcher;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import org.qsvpn.tls.TlsSettings;
import org.qsvpn.tls.protocol.CipherSuite;
import org.qsvpn.tls.protocol.ClientAuth;
import org.qsvpn.tls.protocol.NamedGroup;
import org.qsvpn.tls.protocol.SignatureScheme;

/** What JSSE lets a caller set on one socket or engine. It is safe to share between threads. */
final class Parameters {
    static final String PROTOCOL = "TLSv1.3";

    private static final Set<String> OLDER_PROTOCOLS = Set.of("SSLv2Hello", "SSLv3", "TLSv1", "TLSv1.1", "TLSv1.2");
    private static final Map<String, CipherSuite> SUITES = byName(CipherSuite.values());
    private static final Map<String, NamedGroup> GROUPS = byName(NamedGroup.values());
    private static final Map<String, SignatureScheme> SCHEMES = byName(SignatureScheme.values());

    private final Context context;
    private boolean client;
    private boolean protocolEnabled = true;
    private boolean createsSessions = true;
    private List<CipherSuite> suites;
    private List<NamedGroup> groups;
    private List<SignatureScheme> schemes;
    private ClientAuth clientAuth;
    private List<String> applicationProtocols;
    private @Nullable String identification;
    private @Nullable List<SNIServerName> serverNames;
    private List<SNIMatcher> matchers = List.of();
    private @Nullable AlgorithmConstraints constraints;

    Parameters(Context context, boolean client) {
        TlsSettings settings = context.settings();
        this.context = context;
        this.client = client;
        this.suites = settings.cipherSuites();
        this.groups = settings.groups();
        this.schemes = settings.signatureSchemes();
        this.clientAuth = settings.clientAuth();
        this.applicationProtocols = settings.applicationProtocols();
    }

    synchronized Parameters copy() {
        Parameters copy = new Parameters(context, client);
        copy.protocolEnabled = protocolEnabled;
        copy.createsSessions = createsSessions;
        copy.suites = suites;
        copy.groups = groups;
        copy.schemes = schemes;
        copy.clientAuth = clientAuth;
        copy.applicationProtocols = applicationProtocols;
        copy.identification = identification;
        copy.serverNames = serverNames;
        copy.matchers = matchers;
        copy.constraints = constraints;
        return copy;
    }

    static String[] supportedProtocols() {
        return new String[] {PROTOCOL};
    }

    static String[] supportedSuites() {
        return names(List.of(CipherSuite.values()));
    }

    Context context() {
        return context;
    }

    synchronized boolean isClient() {
        return client;
    }

    synchronized void setClient(boolean client) {
        this.client = client;
    }

    synchronized boolean createsSessions() {
        return createsSessions;
    }

    synchronized void setCreatesSessions(boolean createsSessions) {
        this.createsSessions = createsSessions;
    }

    synchronized String[] protocols() {
        return protocolEnabled ? supportedProtocols() : new String[0];
    }

    /** Programs list older versions beside 1.3 without asking what is supported, so those are passed over. */
    synchronized void setProtocols(String @Nullable [] protocols) {
        requireKnown(protocols, "protocol", name -> name.equals(PROTOCOL) || OLDER_PROTOCOLS.contains(name));
        protocolEnabled = Arrays.asList(protocols).contains(PROTOCOL);
    }

    synchronized String[] suites() {
        return names(suites);
    }

    /** The suites of older versions are passed over. */
    synchronized void setSuites(String @Nullable [] names) {
        requireKnown(names, "cipher suite", name -> name.startsWith("TLS_") || name.startsWith("SSL_"));
        suites = known(Objects.requireNonNull(names), SUITES);
    }

    synchronized boolean hasClientAuth(ClientAuth level) {
        return clientAuth == level;
    }

    /** Servers reset this as a matter of course, so it never falls below what the context's settings demand. */
    synchronized void setClientAuth(ClientAuth level, boolean on) {
        clientAuth = Collections.max(
                List.of(on ? level : ClientAuth.NONE, context.settings().clientAuth()));
    }

    /** Returns how the peer's name is checked, or null if it is not. */
    synchronized @Nullable String identification() {
        if (identification == null) {
            return client && context.trustManager().isEmpty() ? "HTTPS" : null;
        }
        return identification.isEmpty() ? null : identification;
    }

    /** Returns the names that a client is to ask for, if they were set. */
    synchronized Optional<List<SNIServerName>> serverNames() {
        return Optional.ofNullable(serverNames);
    }

    synchronized List<SNIMatcher> matchers() {
        return matchers;
    }

    synchronized Optional<AlgorithmConstraints> constraints() {
        return Optional.ofNullable(constraints);
    }

    synchronized SSLParameters toJsse() {
        SSLParameters jsse = new SSLParameters(suites(), protocols());
        if (clientAuth == ClientAuth.REQUIRED) {
            jsse.setNeedClientAuth(true);
        } else {
            jsse.setWantClientAuth(clientAuth == ClientAuth.OPTIONAL);
        }
        jsse.setUseCipherSuitesOrder(true);
        jsse.setApplicationProtocols(applicationProtocols.toArray(String[]::new));
        jsse.setEndpointIdentificationAlgorithm(identification == null ? identification() : identification);
        jsse.setServerNames(serverNames);
        jsse.setSNIMatchers(matchers.isEmpty() ? null : matchers);
        jsse.setAlgorithmConstraints(constraints);
        NewerParameter.NAMED_GROUPS.set(jsse, names(groups));
        NewerParameter.SIGNATURE_SCHEMES.set(jsse, names(schemes));
        return jsse;
    }

    /** Takes what is set in {@code jsse}. As in the JDK, null leaves a value as it is. */
    synchronized void apply(SSLParameters jsse) {
        Optional.ofNullable(jsse.getCipherSuites()).ifPresent(this::setSuites);
        Optional.ofNullable(jsse.getProtocols()).ifPresent(this::setProtocols);
        setClientAuth(
                jsse.getNeedClientAuth() ? ClientAuth.REQUIRED : ClientAuth.OPTIONAL,
                jsse.getNeedClientAuth() || jsse.getWantClientAuth());
        applicationProtocols = List.of(jsse.getApplicationProtocols());
        Optional.ofNullable(jsse.getEndpointIdentificationAlgorithm()).ifPresent(value -> identification = value);
        Optional.ofNullable(jsse.getServerNames()).ifPresent(value -> serverNames = value);
        Optional.ofNullable(jsse.getSNIMatchers()).ifPresent(value -> matchers = List.copyOf(value));
        Optional.ofNullable(jsse.getAlgorithmConstraints()).ifPresent(value -> constraints = value);
        NewerParameter.NAMED_GROUPS.get(jsse).ifPresent(names -> groups = known(names, GROUPS));
        NewerParameter.SIGNATURE_SCHEMES.get(jsse).ifPresent(names -> schemes = known(names, SCHEMES));
    }

    /**
     * Returns the context's settings with these parameters.
     *
     * @throws IllegalArgumentException if they leave no handshake possible
     */
    synchronized TlsSettings toSettings() {
        if (!protocolEnabled) {
            throw new IllegalArgumentException("TLSv1.3 is not enabled, and this provider speaks nothing else");
        }
        if (!createsSessions) {
            throw new IllegalArgumentException("session creation is off, and a peer may always decline to resume");
        }
        return context.settings()
                .withCipherSuites(permitted(suites, CryptoPrimitive.KEY_AGREEMENT))
                .withGroups(permitted(groups, CryptoPrimitive.KEY_AGREEMENT))
                .withSignatureSchemes(permitted(schemes, CryptoPrimitive.SIGNATURE))
                .withClientAuth(clientAuth)
                .withApplicationProtocols(applicationProtocols);
    }

    private <T> List<T> permitted(List<T> algorithms, CryptoPrimitive primitive) {
        AlgorithmConstraints rules = constraints;
        return rules == null
                ? algorithms
                : algorithms.stream()
                        .filter(algorithm -> rules.permits(EnumSet.of(primitive), algorithm.toString(), null))
                        .toList();
    }

    private static void requireKnown(String @Nullable [] names, String kind, Predicate<String> known) {
        if (names == null) {
            throw new IllegalArgumentException("the list of " + kind + "s is null");
        }
        for (String name : names) {
            if (name == null || !known.test(name)) {
                throw new IllegalArgumentException("unknown " + kind + ": " + name);
            }
        }
    }

    private static <T> Map<String, T> byName(T[] values) {
        return Stream.of(values)
                .collect(Collectors.toMap(value -> value.toString().toLowerCase(Locale.ROOT), value -> value));
    }

    private static <T> List<T> known(String[] names, Map<String, T> byName) {
        List<T> known = new ArrayList<>();
        for (String name : names) {
            Optional.ofNullable(byName.get(name.toLowerCase(Locale.ROOT))).ifPresent(known::add);
        }
        return List.copyOf(known);
    }

    private static String[] names(List<?> algorithms) {
        return algorithms.stream().map(Object::toString).toArray(String[]::new);
    }
}
