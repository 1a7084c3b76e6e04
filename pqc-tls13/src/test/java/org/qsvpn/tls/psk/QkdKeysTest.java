package org.qsvpn.tls.psk;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.time.Duration.ZERO;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.Secret;
import org.qsvpn.testing.KeyManagerPair;
import org.qsvpn.testing.KeyManagerPair.Answer;
import org.qsvpn.tls.Credential;
import org.qsvpn.tls.TestPki;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.schedule.SuiteHash;
import org.qsvpn.tls.jsse.PqcTls;
import org.qsvpn.tls.protocol.ClientAuth;
import org.qsvpn.tls.protocol.ExternalPsk;
import org.qsvpn.tls.protocol.PskSource;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;
import org.qsvpn.x509.Name;
import org.qsvpn.x509.issue.CertificateBuilder;
import org.qsvpn.x509.keys.PrivateKeyInfo;

class QkdKeysTest {
    private static final String KEY = "+/" + "A".repeat(41) + "=";
    private static final String WHOLE =
            "{\"x\":[1.5e3,true,null,{}],\"keys\":[{\"key\":\"" + KEY + "\",\"key_ID\":\"a\"}]}";

    private final TestPki pki = TestPki.usual();
    private KeyManagerPair managers;

    @BeforeEach
    void start() throws Exception {
        managers = new KeyManagerPair(
                PqcTls.context(pki.serverSettings().withClientAuth(ClientAuth.REQUIRED)),
                InetAddress.getLoopbackAddress());
    }

    @AfterEach
    void stop() {
        managers.close();
    }

    @Test
    void eachKeyServesOnceAndTheNextIsFetchedAhead() throws Exception {
        try (PskSource client = client(ZERO);
                PskSource server = server(ZERO)) {
            ExternalPsk first = agree(client, server);
            refused(Reason.UNKNOWN_PSK, "named before", () -> server.find(first.identity()));
            assertEquals(1, managers.lookUps.get());
            for (int i = 0; i < 3000 && managers.issued.get() < 2; i++) {
                Thread.sleep(10);
            }
            managers.fault = () -> new Answer(503, "");
            assertNotEquals(first.name(), get(client.issue()).name());
            refused(Reason.PSK_UNAVAILABLE, "HTTP 503", client::issue);
            managers.fault = null;
            agree(client, server);
        }
    }

    @Test
    void aRetainedKeyIsReusedUntilAServerHasLostIt() throws Exception {
        Duration hour = Duration.ofHours(1);
        try (PskSource client = client(hour);
                PskSource server = server(hour);
                PskSource restarted = server(hour)) {
            ExternalPsk first = agree(client, server);
            ExternalPsk second = agree(client, server);
            assertEquals(first.name(), second.name());
            assertFalse(first.key().matches(second.key()));
            assertEquals(1, managers.lookUps.get());
            refused(
                    Reason.PSK_UNAVAILABLE,
                    "no such key",
                    () -> restarted.find(get(client.issue()).identity()));
            assertNotEquals(first.name(), agree(client, restarted).name());
        }
    }

    @Test
    void bothSidesWipeAKeyAfterItsRetention() throws Exception {
        Duration brief = Duration.ofMillis(300);
        try (PskSource client = client(brief);
                PskSource server = server(brief)) {
            ExternalPsk first = agree(client, server);
            CountDownLatch later = new CountDownLatch(1);
            QkdKey.after(brief.multipliedBy(2), later::countDown);
            later.await();
            refused(Reason.PSK_UNAVAILABLE, "expired", () -> server.find(first.identity()));
            assertNotEquals(first.name(), agree(client, server).name());
        }
    }

    @Test
    void noChangedIdentityReachesTheManager() throws Exception {
        try (PskSource client = client(ZERO);
                PskSource server = server(ZERO)) {
            byte[] identity = get(client.issue()).identity();
            for (int i = 0; i < identity.length; i++) {
                byte[] changed = identity.clone();
                changed[i] ^= 1;
                byte[] cut = Arrays.copyOf(identity, i);
                failure(() -> server.find(changed));
                failure(() -> server.find(cut));
            }
            assertEquals(0, managers.lookUps.get());
            get(server.find(identity));
        }
    }

    @Test
    void oneClientsFetchesAreLimitedAndHoldUpNoOther() throws Exception {
        try (PskSource server = server(ZERO)) {
            List<CompletionStage<ExternalPsk>> fetches = new ArrayList<>();
            for (int i = 0; i < 100; i++) {
                fetches.add(server.find(invented("alice", "id" + i)));
            }
            int limited = 0;
            for (CompletionStage<ExternalPsk> fetch : fetches) {
                limited += failure(() -> fetch).getMessage().contains("over 10 a second") ? 1 : 0;
            }
            assertTrue(limited > 0 && limited <= 80, limited + " were limited");
            refused(Reason.PSK_UNAVAILABLE, "no such key", () -> server.find(invented("bob", "id")));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            503 | {"message":"out of\\nkeys"}                 | HTTP 503, out of keys
            302 | ''                                          | HTTP 302
            200 | <html>                                      | not JSON
            200 | {"keys":[]}                                 | holds no key
            200 | {"keys":[{"key_ID":"a/b","key":"KEY"}]}     | id is malformed
            200 | {"keys":[{"key_ID":"other","key":"KEY"}]}   | not the one asked for
            200 | {"keys":[{"key_ID":"a","key":"AAAA"}]}      | fewer than 256 bits
            200 | {"keys":[{"key_ID":"a","key":"!KEY"}]}      | not base 64
            200 | {"keys":[{"key_ID":"a","key":"KEY"}]} MORE  | over 16 KiB
            """)
    void aBadAnswerIsNamedAndNotQuoted(int status, String body, String words) throws Exception {
        managers.fault = () -> new Answer(status, body.replace("KEY", KEY).replace("MORE", " ".repeat(17_000)));
        try (PskSource server = server(ZERO)) {
            TlsException failure = refused(Reason.PSK_UNAVAILABLE, words, () -> server.find(invented("alice", "a")));
            assertFalse(failure.getMessage().contains("AAAA"));
        }
    }

    @Test
    void aManagerThatIsSlowOrDownOrAStrangerIsNamed() throws Exception {
        SSLContext suspicious = PqcTls.context(TestPki.of("ML-DSA-44").clientSettings());
        refused(
                Reason.PSK_UNAVAILABLE,
                "cannot be reached",
                () -> manager(suspicious, 30_000).newKey("gateway"));
        managers.fault = () -> {
            new CountDownLatch(1).await();
            return null;
        };
        refused(
                Reason.PSK_UNAVAILABLE,
                "no answer within 200 ms",
                () -> manager(as("alice"), 200).newKey("gateway"));
        KeyManager orphan = manager(as("alice"), 30_000);
        managers.close();
        refused(Reason.PSK_UNAVAILABLE, "cannot be reached", () -> orphan.newKey("gateway"));
    }

    @Test
    void onlyHttpsIsTaken() {
        URI plain = URI.create("http://127.0.0.1");
        assertThrows(
                IllegalArgumentException.class, () -> QkdKeys.forServer(plain, as("gateway"), keys("alice"), ZERO));
    }

    @Test
    void escapesInAKeyAreUndone() throws Exception {
        byte[] json = WHOLE.replace("+/", "\\u002B\\/").replace("=", "\\u003d").getBytes(US_ASCII);
        assertArrayEquals(
                SuiteHash.SHA_256.hmac(Secret.take(Base64.getDecoder().decode(KEY)), new byte[1]),
                new KeyAnswer(json, json.length).key("A").derive(new byte[1]).exposeCopy());
    }

    @Property
    void anAnswerThatIsCutShortIsNonsense(
            @ForAll @IntRange(max = 85) int length, @ForAll @Chars({'"', '\\', '[', '{', ',', 'u', ' '}) char last) {
        byte[] json = (WHOLE.substring(0, length) + last).getBytes(US_ASCII);
        assertThrows(KeyAnswer.Nonsense.class, () -> new KeyAnswer(json, json.length).key(null));
    }

    private KeyManager manager(SSLContext tls, int timeoutMillis) {
        return new KeyManager(managers.address(0), tls, Duration.ofMillis(timeoutMillis));
    }

    private PskSource client(Duration retention) throws EncodingException {
        return new QkdInitiator(manager(as("alice"), 30_000), keys("alice"), "gateway", retention);
    }

    private PskSource server(Duration retention) throws EncodingException {
        KeyManager manager = new KeyManager(managers.address(1), as("gateway"), Duration.ofSeconds(30));
        return new QkdResponder(manager, keys("alice", "bob"), retention);
    }

    private SSLContext as(String application) {
        PrivateKeyInfo key = TestPki.generate("ML-DSA-44");
        CertificateBuilder certificate = CertificateBuilder.client(Name.ofCommonName(application), key.publicKey());
        return PqcTls.context(pki.clientSettings()
                .withCredentials(Credential.of(TestPki.identity(key, certificate.sign(pki.ca, pki.caKey)))));
    }

    private static SharedKeys keys(String... names) throws EncodingException {
        String secret = " " + "5a".repeat(32) + "\n";
        return SharedKeys.parse((String.join(secret, names) + secret).getBytes(US_ASCII));
    }

    private static byte[] invented(String client, String id) throws Exception {
        return get(new QkdIdentity(client, id, Bytes.of(new byte[32])).authenticate(keys(client)));
    }

    private static ExternalPsk agree(PskSource client, PskSource server) throws Exception {
        ExternalPsk offered = get(client.issue());
        assertTrue(offered.key().matches(get(server.find(offered.identity())).key()));
        offered.whenAccepted().run();
        return offered;
    }

    private static TlsException refused(Reason reason, String words, Callable<CompletionStage<?>> call) {
        TlsException failure = failure(call);
        assertEquals(reason, failure.reason(), failure.getMessage());
        assertTrue(failure.getMessage().contains(words), failure.getMessage());
        return failure;
    }

    private static TlsException failure(Callable<CompletionStage<?>> call) {
        return assertThrows(TlsException.class, () -> get(call.call()));
    }

    private static <T> T get(CompletionStage<T> stage) throws Exception {
        try {
            return stage.toCompletableFuture().get(1, TimeUnit.MINUTES);
        } catch (ExecutionException e) {
            throw (Exception) e.getCause();
        }
    }
}
