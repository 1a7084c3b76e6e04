package org.qsvpn.tls.jsse;

import java.lang.reflect.Method;
import java.util.Optional;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** A property that {@link SSLParameters} gained after Java 17. On a JDK without it, it is never set. */
final class NewerParameter {
    static final NewerParameter NAMED_GROUPS = new NewerParameter("NamedGroups");
    static final NewerParameter SIGNATURE_SCHEMES = new NewerParameter("SignatureSchemes");

    private final @Nullable Method getter;
    private final @Nullable Method setter;

    private NewerParameter(String name) {
        getter = find("get" + name);
        setter = find("set" + name, String[].class);
    }

    Optional<String[]> get(SSLParameters parameters) {
        return Optional.ofNullable((String[]) call(getter, parameters));
    }

    void set(SSLParameters parameters, String[] names) {
        call(setter, parameters, (Object) names);
    }

    private static @Nullable Method find(String name, Class<?>... arguments) {
        try {
            return SSLParameters.class.getMethod(name, arguments);
        } catch (NoSuchMethodException olderJdk) {
            return null;
        }
    }

    private static @Nullable Object call(@Nullable Method method, SSLParameters parameters, Object... arguments) {
        try {
            return method == null ? null : method.invoke(parameters, arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("the JDK refused " + method, e);
        }
    }
}
