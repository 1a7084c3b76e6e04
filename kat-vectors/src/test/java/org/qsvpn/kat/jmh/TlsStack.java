package org.qsvpn.kat.jmh;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.List;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.catalog.Kernels;
import org.qsvpn.tls.Credential;
import org.qsvpn.tls.TlsSettings;
import org.qsvpn.tls.jsse.PqcTls;
import org.qsvpn.tls.protocol.CipherSuite;
import org.qsvpn.x509.path.PathValidator;

/** A TLS implementation with a CA and a server certificate, whose client and server run on one thread in memory. */
interface TlsStack {
    String HOST = "server.test";

    /** Holds the largest flight. */
    int WIRE_SIZE = 64 * 1024;

    /** An open connection. */
    interface Link {
        /** Has the client seal one record of {@code plaintext} into {@code wire}, and the server open it. */
        void transfer(ByteBuffer plaintext, ByteBuffer wire, ByteBuffer received) throws IOException;
    }

    /** Makes a full handshake, in which the client validates the path and the name. */
    Link connect() throws IOException;

    /** Returns the JDK's stack with X25519 and P-256, or ours with X25519MLKEM768 and ML-DSA-65. */
    static TlsStack named(String name, CipherSuite suite)
            throws GeneralSecurityException, IOException, EncodingException {
        if (name.equals("JDK")) {
            return JsseStack.jdk(ServerPki.of("P-256"), suite);
        }
        Kernels.warmUp();
        ServerPki pki = ServerPki.of("ML-DSA-65");
        TlsSettings settings = TlsSettings.defaults()
                .withCipherSuites(List.of(suite))
                .withCredentials(Credential.of(pki.server()))
                .withTrust(PathValidator.trusting(List.of(pki.ca())));
        return switch (name) {
            case "PQCTLS" -> new JsseStack(PqcTls.context(settings), suite, "X25519MLKEM768");
            case "TlsEngine" -> new EngineStack(settings);
            default -> throw new IllegalArgumentException("no TLS stack is named " + name);
        };
    }
}
