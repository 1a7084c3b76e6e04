package org.qsvpn.tls.jsse;

import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import java.nio.ByteBuffer;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import org.qsvpn.tls.TestPki;
import org.qsvpn.tls.TlsSession;

/** Two engines joined in memory, driven as JSSE's documentation says. */
final class Engines {
    final End client;
    final End server;

    /** One engine, what it has sent that is not yet read, and what it has reported. */
    static final class End {
        final SSLEngine engine;
        final ByteBuffer sent = ByteBuffer.allocate(1 << 17);
        final ByteBuffer received = ByteBuffer.allocate(1 << 16);
        int finishedReports;
        SSLException failure;

        End(SSLEngine engine) {
            this.engine = engine;
        }

        private boolean step(End peer) {
            try {
                SSLEngineResult result;
                if (engine.getHandshakeStatus() == HandshakeStatus.NEED_TASK) {
                    engine.getDelegatedTask().run();
                    return true;
                } else if (engine.getHandshakeStatus() == HandshakeStatus.NEED_WRAP) {
                    result = engine.wrap(ByteBuffer.allocate(0), sent);
                } else if (failure == null) {
                    try {
                        result = engine.unwrap(peer.sent.flip(), received);
                    } finally {
                        peer.sent.compact();
                    }
                } else {
                    return false;
                }
                boolean finished = result.getHandshakeStatus() == HandshakeStatus.FINISHED;
                finishedReports += finished ? 1 : 0;
                return finished
                        || result.bytesConsumed() + result.bytesProduced() > 0
                        || result.getHandshakeStatus() == HandshakeStatus.NEED_WRAP;
            } catch (SSLException e) {
                failure = e;
                return true;
            }
        }

        void change(Consumer<SSLParameters> change) {
            SSLParameters parameters = engine.getSSLParameters();
            change.accept(parameters);
            engine.setSSLParameters(parameters);
        }

        TlsSession details() {
            assertNull(failure);
            return PqcTls.details(engine.getSession()).orElseThrow();
        }

        void assertFailed(String cause) {
            assertNotNull(failure);
            assertTrue(failure.getMessage().contains(cause), failure.getMessage());
        }
    }

    Engines(SSLContext clientContext, String host, SSLContext serverContext) {
        client = new End(clientContext.createSSLEngine(host, 443));
        client.engine.setUseClientMode(true);
        server = new End(serverContext.createSSLEngine("192.0.2.1", 50_000));
        server.engine.setUseClientMode(false);
    }

    Engines(SSLContext clientContext, SSLContext serverContext) {
        this(clientContext, TestPki.HOST, serverContext);
    }

    /** Runs both until neither has anything to do. */
    Engines run() {
        for (int round = 0; round < 1000; round++) {
            boolean clientMoved = client.step(server);
            if (!server.step(client) && !clientMoved) {
                return this;
            }
        }
        return fail("the engines never come to rest");
    }
}
