package org.qsvpn.proxy;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.function.Predicate;
import javax.net.ssl.SNIMatcher;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.StandardConstants;
import org.qsvpn.tls.TlsSession;
import org.qsvpn.tls.jsse.PqcTls;

/** Puts TLS on a connected socket. */
public final class Handshakes {
    private Handshakes() {}

    /** Returns once the server has proved to be {@code name}. */
    public static SSLSocket asClient(SSLContext context, Socket transport, String name) throws IOException {
        SSLSocket tls = (SSLSocket) context.getSocketFactory().createSocket(transport, name, transport.getPort(), true);
        tls.startHandshake();
        return tls;
    }

    /** Refuses a client that asks for a name that is not {@code served}. */
    static SSLSocket asServer(SSLContext context, Call call, Predicate<String> served) throws IOException {
        SSLSocket tls = (SSLSocket) context.getSocketFactory().createSocket(call.socket(), null, true);
        SSLParameters parameters = tls.getSSLParameters();
        parameters.setSNIMatchers(List.of(new SNIMatcher(StandardConstants.SNI_HOST_NAME) {
            @Override
            public boolean matches(SNIServerName name) {
                return served.test(new String(name.getEncoded(), US_ASCII));
            }
        }));
        tls.setSSLParameters(parameters);
        tls.startHandshake();
        call.logHandshake(details(tls));
        return tls;
    }

    /** Returns what a finished handshake settled. */
    public static TlsSession details(SSLSocket tls) {
        return PqcTls.details(tls.getSession()).orElseThrow();
    }
}
