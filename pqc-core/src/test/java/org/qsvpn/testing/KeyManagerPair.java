package org.qsvpn.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/** Two ETSI GS QKD 014 key managers with one store between them. They know an application by its certificate. */
public final class KeyManagerPair implements AutoCloseable {
    /** An HTTP answer. */
    public record Answer(int status, String body) {}

    public final AtomicInteger issued = new AtomicInteger();
    public final AtomicInteger lookUps = new AtomicInteger();

    /** If set, it answers in place of the managers. */
    public volatile Callable<Answer> fault;

    private final Map<String, String> undelivered = new ConcurrentHashMap<>();
    private final List<HttpsServer> servers = new ArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    public KeyManagerPair(SSLContext tls, InetAddress address) throws IOException {
        for (int i = 0; i < 2; i++) {
            HttpsServer server = HttpsServer.create(new InetSocketAddress(address, 0), 0);
            server.setHttpsConfigurator(new HttpsConfigurator(tls) {
                @Override
                public void configure(HttpsParameters parameters) {
                    SSLParameters mutual = tls.getDefaultSSLParameters();
                    mutual.setNeedClientAuth(true);
                    parameters.setSSLParameters(mutual);
                }
            });
            server.createContext("/api/v1/keys/", this::serve);
            server.setExecutor(threads);
            server.start();
            servers.add(server);
        }
    }

    /** Returns the address of manager 0 or 1. */
    public URI address(int which) {
        InetSocketAddress address = servers.get(which).getAddress();
        return URI.create("https://" + address.getAddress().getHostAddress() + ":" + address.getPort());
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Callable<Answer> instead = fault;
            Answer answer = instead == null ? answer((HttpsExchange) exchange) : instead.call();
            byte[] body = answer.body.getBytes(UTF_8);
            exchange.sendResponseHeaders(answer.status, body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        } catch (Exception e) {
            throw new IOException(e);
        }
    }

    private Answer answer(HttpsExchange exchange) throws IOException {
        String caller = exchange.getSSLSession().getPeerPrincipal().getName().replace("CN=", "");
        String[] path = exchange.getRequestURI().getPath().split("/", -1);
        String query = exchange.getRequestURI().getQuery();
        if (path[5].equals("enc_keys") && query.equals("number=1&size=256")) {
            byte[] key = new byte[32];
            new SecureRandom().nextBytes(key);
            String id = UUID.randomUUID().toString();
            String container = "{\"keys\":[{\"key_ID\":\"%s\",\"key\":\"%s\"}]}"
                    .formatted(id, Base64.getEncoder().encodeToString(key));
            undelivered.put(caller + ">" + path[4] + " key_ID=" + id, container);
            issued.incrementAndGet();
            return new Answer(200, container);
        }
        lookUps.incrementAndGet();
        String container = path[5].equals("dec_keys") ? undelivered.remove(path[4] + ">" + caller + " " + query) : null;
        return container == null ? new Answer(400, "{\"message\":\"no such key\"}") : new Answer(200, container);
    }

    @Override
    public void close() {
        servers.forEach(server -> server.stop(0));
        threads.shutdownNow();
    }
}
