package org.qsvpn.cli.run;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;
import org.qsvpn.management.Signal;
import org.qsvpn.runtime.Vpn;

/**
 * Hands the process's signals to the VPN. Only {@code sun.misc.Signal} tells them apart, and it is reached by
 * reflection because naming it draws a compiler warning that cannot be suppressed.
 */
final class Signals implements InvocationHandler {
    private final Vpn vpn;
    private final Signal meaning;

    private Signals(Vpn vpn, Signal meaning) {
        this.vpn = vpn;
        this.meaning = meaning;
    }

    static void deliverTo(Vpn vpn) {
        for (Signal signal : Signal.values()) {
            new Signals(vpn, signal).handle(signal.name().substring("SIG".length()));
        }
        new Signals(vpn, Signal.SIGTERM).handle("INT");
    }

    private void handle(String name) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            Object proxy = Proxy.newProxyInstance(Signals.class.getClassLoader(), new Class<?>[] {handler}, this);
            signal.getMethod("handle", signal, handler)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
        } catch (ReflectiveOperationException refused) {
            throw new IllegalStateException("this JVM does not pass on SIG" + name, refused);
        }
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments)
            throws ReflectiveOperationException {
        if (method.getDeclaringClass() == Object.class) {
            return method.invoke(this, arguments);
        }
        vpn.signal(meaning);
        return null;
    }
}
