package org.qsvpn.proxy;

import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** Ends TLS, and relays the plaintext to the back end for the name that the client asked for. */
public record TlsProxy(Supplier<SSLContext> context, Routes routes) implements Service {
    @Override
    public void serve(Call call) throws IOException {
        SSLSocket tls = Handshakes.asServer(
                context.get(), call, name -> routes.find(Optional.of(name)).isPresent());
        Address backEnd = routes.find(Handshakes.details(tls).serverName())
                .orElseThrow(() -> new IOException("the client names no server, and there is no default back end"));
        Relay.run(call, tls, call.connect(backEnd));
        tls.close();
    }
}
