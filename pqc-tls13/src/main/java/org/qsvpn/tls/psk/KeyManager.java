package org.qsvpn.tls.psk;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import org.qsvpn.tls.protocol.TlsException;

/** The two calls of ETSI GS QKD 014 that deliver a key. Their arguments are {@link Labels}, which need no escaping. */
final class KeyManager {
    private static final int MAX_ANSWER_SIZE = 16 << 10;
    private static final int THREADS = 8;

    private final String base;
    private final SSLSocketFactory sockets;
    private final int timeoutMillis;
    private final Errands errands;

    KeyManager(URI address, SSLContext tls, Duration timeout) {
        if (!"https".equalsIgnoreCase(address.getScheme())
                || address.getHost() == null
                || address.getRawUserInfo() != null
                || address.getRawQuery() != null
                || address.getRawFragment() != null) {
            throw new IllegalArgumentException("a key manager's address is https://HOST[:PORT][/PATH]");
        }
        base = address.toASCIIString().replaceFirst("(/api/v1(/keys)?)?/?$", "") + "/api/v1/keys/";
        sockets = tls.getSocketFactory();
        timeoutMillis = (int) timeout.toMillis();
        errands = new Errands("the key manager " + address.getRawAuthority(), THREADS, timeout);
    }

    /** "Get key". */
    CompletableFuture<QkdKey> newKey(String responder) {
        return errands.run(outcome -> get(responder + "/enc_keys?number=1&size=256", null, outcome), QkdKey::wipe);
    }

    /** "Get key with key IDs". */
    CompletableFuture<QkdKey> keyNamed(String initiator, String id) {
        return errands.run(outcome -> get(initiator + "/dec_keys?key_ID=" + id, id, outcome), QkdKey::wipe);
    }

    private QkdKey get(String request, @Nullable String wantedId, Future<?> outcome) throws TlsException {
        byte[] body = new byte[MAX_ANSWER_SIZE + 1];
        try {
            HttpsURLConnection connection = connect(request);
            try {
                int status = connection.getResponseCode();
                InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream();
                KeyAnswer answer = new KeyAnswer(body, in == null ? 0 : fill(body, in, outcome));
                if (status != HttpsURLConnection.HTTP_OK) {
                    throw errands.failure("gives no key: HTTP " + status + answer.complaint());
                }
                return answer.key(wantedId);
            } finally {
                connection.disconnect();
            }
        } catch (KeyAnswer.Nonsense e) {
            throw errands.failure("sends nonsense: " + e.getMessage());
        } catch (SocketTimeoutException e) {
            throw errands.tooSlow();
        } catch (IOException e) {
            throw errands.failure("cannot be reached: " + Errands.rootMessage(e));
        } finally {
            Arrays.fill(body, (byte) 0);
        }
    }

    private HttpsURLConnection connect(String request) throws IOException {
        HttpsURLConnection connection =
                (HttpsURLConnection) URI.create(base + request).toURL().openConnection(Proxy.NO_PROXY);
        connection.setSSLSocketFactory(sockets);
        connection.setConnectTimeout(timeoutMillis);
        connection.setReadTimeout(timeoutMillis);
        connection.setInstanceFollowRedirects(false);
        connection.setUseCaches(false);
        connection.setRequestProperty("Accept", "application/json");
        connection.setRequestProperty("Connection", "close");
        return connection;
    }

    /** Stops at the deadline too, so that an answer that drips in does not hold the thread. */
    private int fill(byte[] body, InputStream in, Future<?> outcome) throws IOException, TlsException {
        int length = 0;
        for (int count = 0; count >= 0; count = in.read(body, length, body.length - length)) {
            length += count;
            if (length > MAX_ANSWER_SIZE) {
                throw errands.failure("sends nonsense: its answer has over 16 KiB");
            }
            if (outcome.isDone()) {
                throw errands.tooSlow();
            }
        }
        return length;
    }

    void close() {
        errands.close();
    }
}
