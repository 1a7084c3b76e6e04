package org.qsvpn.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManagerFactory;
import org.qsvpn.x509.Certificate;
import org.qsvpn.x509.Identity;

/** The JDK's own engine, joined in memory to one of ours. */
final class JdkEnd {
    private final SSLEngine engine;
    private final End ours;
    private final ByteBuffer scratch = ByteBuffer.allocate(64 * 1024);
    private final StringBuilder received = new StringBuilder();

    JdkEnd(SSLEngine engine, End ours) throws SSLException {
        this.engine = engine;
        this.ours = ours;
        engine.beginHandshake();
    }

    static SSLContext context(Identity identity, Certificate ca) throws GeneralSecurityException, IOException {
        // PKCS#12 would spend most of the test on deriving keys from the password.
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        char[] password = {'x'};
        store.setKeyEntry("own", identity.key().toJca(), password, new X509Certificate[] {
            identity.certificate().toJca()
        });
        store.setCertificateEntry("ca", ca.toJca());
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509", "SunJSSE");
        keys.init(store, password);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX", "SunJSSE");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS", "SunJSSE");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    /** Carries records both ways until neither end has any. */
    void run() throws SSLException {
        List<byte[]> records;
        do {
            flush();
            records = ours.takeRecords();
            for (byte[] record : records) {
                engine.unwrap(ByteBuffer.wrap(record), scratch.clear());
                received.append(new String(scratch.array(), 0, scratch.position(), ISO_8859_1));
                flush();
            }
        } while (!records.isEmpty());
    }

    void write(String text) throws SSLException {
        ByteBuffer plaintext = ByteBuffer.wrap(text.getBytes(ISO_8859_1));
        while (plaintext.hasRemaining()) {
            wrap(plaintext);
        }
        run();
    }

    String text() {
        return received.toString();
    }

    private void flush() throws SSLException {
        for (HandshakeStatus status = engine.getHandshakeStatus();
                status == HandshakeStatus.NEED_TASK || status == HandshakeStatus.NEED_WRAP;
                status = engine.getHandshakeStatus()) {
            if (status == HandshakeStatus.NEED_TASK) {
                engine.getDelegatedTask().run();
            } else {
                wrap(End.NOTHING);
            }
        }
    }

    private void wrap(ByteBuffer plaintext) throws SSLException {
        if (engine.wrap(plaintext, scratch.clear()).bytesProduced() == 0 && plaintext.hasRemaining()) {
            throw new AssertionError(
                    "the JDK's engine cannot write", ours.engine.failure().orElse(null));
        }
        ours.receive(Arrays.copyOf(scratch.array(), scratch.position()));
    }
}
