package org.qsvpn.kat.jmh;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import org.qsvpn.tls.protocol.CipherSuite;

/** Any provider's {@link SSLEngine}. */
final class JsseStack implements TlsStack {
    private final ByteBuffer toServer = ByteBuffer.allocate(WIRE_SIZE);
    private final ByteBuffer toClient = ByteBuffer.allocate(WIRE_SIZE);
    private final ByteBuffer scratch = ByteBuffer.allocate(WIRE_SIZE);
    private final ByteBuffer nothing = ByteBuffer.allocate(0);
    private final SSLContext context;
    private final CipherSuite suite;
    private final String group;
    private int port;

    JsseStack(SSLContext context, CipherSuite suite, String group) {
        this.context = context;
        this.suite = suite;
        this.group = group;
        context.getClientSessionContext().setSessionCacheSize(16);
    }

    static JsseStack jdk(ServerPki pki, CipherSuite suite) throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        char[] password = {'x'};
        store.setKeyEntry("own", pki.server().key().toJca(), password, new X509Certificate[] {
            pki.server().certificate().toJca()
        });
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509", "SunJSSE");
        keys.init(store, password);
        // Trusted with the key entry, the server's own certificate would need no validation.
        store.deleteEntry("own");
        store.setCertificateEntry("ca", pki.ca().toJca());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX", "SunJSSE");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLSv1.3", "SunJSSE");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return new JsseStack(context, suite, "x25519");
    }

    @Override
    public Link connect() throws SSLException {
        // The session cache has forgotten a port by the time that it comes again, so no handshake is resumed.
        port = port % 0xFFFF + 1;
        SSLEngine client = start(context.createSSLEngine(HOST, port), true);
        SSLEngine server = start(context.createSSLEngine(), false);
        for (int roundTrip = 0; roundTrip < 2; roundTrip++) {
            run(client, toClient, toServer);
            run(server, toServer, toClient);
        }
        run(client, toClient, toServer);
        if (server.getHandshakeStatus() != HandshakeStatus.NOT_HANDSHAKING) {
            throw new IllegalStateException("the handshake did not finish");
        }
        return (plaintext, wire, received) -> {
            client.wrap(plaintext, wire);
            server.unwrap(wire.flip(), received);
        };
    }

    private SSLEngine start(SSLEngine engine, boolean client) throws SSLException {
        engine.setUseClientMode(client);
        SSLParameters parameters = new SSLParameters(new String[] {suite.name()}, new String[] {"TLSv1.3"});
        // One group, or the JDK's client would also make a share of P-256.
        parameters.setNamedGroups(new String[] {group});
        parameters.setEndpointIdentificationAlgorithm(client ? "HTTPS" : null);
        engine.setSSLParameters(parameters);
        engine.beginHandshake();
        return engine;
    }

    private void run(SSLEngine engine, ByteBuffer incoming, ByteBuffer outgoing) throws SSLException {
        incoming.flip();
        boolean progress = true;
        while (progress) {
            switch (engine.getHandshakeStatus()) {
                case NEED_TASK -> engine.getDelegatedTask().run();
                case NEED_WRAP -> engine.wrap(nothing, outgoing);
                default ->
                    progress = incoming.hasRemaining()
                            && engine.unwrap(incoming, scratch.clear()).bytesConsumed() > 0;
            }
        }
        incoming.compact();
    }
}
