package org.qsvpn.tls.psk;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.InvalidParameterException;
import java.security.Key;
import java.security.KeyStore;
import java.security.Provider;
import java.security.ProviderException;
import java.security.Security;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import org.qsvpn.pqc.Secret;
import org.qsvpn.tls.internal.words.Texts;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/** Secrets in a PKCS#11 token. Its provider is never installed, so nothing else in the process comes to use it. */
final class Token implements Vault {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** What SunPKCS11's configuration takes between quotes without reading anything into it. */
    private static final Pattern PLAIN_PATH = Pattern.compile("[^\"$\\p{Cntrl}]+");

    private static final int MAX_WAITING_FOR_ONE_KEY = 64;

    private final Map<String, Semaphore> waiting = new ConcurrentHashMap<>();
    private final Provider provider;
    private final Map<String, Key> keys = new LinkedHashMap<>();
    private final Errands errands = new Errands("the token", 1, TIMEOUT);

    private Token(Provider provider) {
        this.provider = provider;
    }

    static Token open(Path library, int slotIndex, char[] pin, List<String> names) throws TlsException {
        Token token = new Token(load(library, slotIndex));
        try {
            KeyStore store = KeyStore.getInstance("PKCS11", token.provider);
            store.load(null, pin);
            for (String name : names) {
                if (!(store.getKey(name, null) instanceof SecretKey key)) {
                    throw new TlsException(Reason.PSK_UNAVAILABLE, "the token has no secret key labelled " + name);
                }
                token.keys.put(name, key);
                token.compute(name, new byte[1]).close();
            }
            return token;
        } catch (TlsException e) {
            throw e;
        } catch (GeneralSecurityException | IOException | ProviderException e) {
            String cause = Errands.rootMessage(e);
            throw new TlsException(
                    Reason.PSK_UNAVAILABLE,
                    cause.contains("CKR_PIN_")
                            ? "the token refuses the PIN: " + cause
                            : "slot " + slotIndex + " of " + library + " holds no usable token: " + cause,
                    e);
        }
    }

    private static Provider load(Path library, int slotIndex) throws TlsException {
        String path = library.toAbsolutePath().toString().replace(File.separatorChar, '/');
        if (!PLAIN_PATH.matcher(path).matches() || path.contains("\\") || !Files.isRegularFile(library)) {
            throw new TlsException(
                    Reason.PSK_UNAVAILABLE,
                    "the PKCS#11 module " + Texts.printable(path) + " is missing, or has one of \" $ \\ in its path");
        }
        Provider template = Security.getProvider("SunPKCS11");
        if (template == null) {
            throw new TlsException(Reason.PSK_UNAVAILABLE, "this Java lacks the module jdk.crypto.cryptoki");
        }
        try {
            return template.configure("--name = psk\nlibrary = \"" + path + "\"\nslotListIndex = " + slotIndex);
        } catch (ProviderException | InvalidParameterException e) {
            throw new TlsException(
                    Reason.PSK_UNAVAILABLE,
                    "slot " + slotIndex + " of " + library + " holds no usable token: " + Errands.rootMessage(e),
                    e);
        }
    }

    private Secret compute(String name, byte[] message) throws TlsException {
        try {
            Mac mac = Mac.getInstance("HmacSHA256", provider);
            mac.init(keys.get(name));
            return Secret.take(mac.doFinal(message));
        } catch (GeneralSecurityException | ProviderException e) {
            throw new TlsException(
                    Reason.PSK_UNAVAILABLE,
                    "the token computes no HMAC-SHA-256 with the key " + name + ": " + Errands.rootMessage(e),
                    e);
        }
    }

    @Override
    public Set<String> names() {
        return keys.keySet();
    }

    @Override
    public CompletableFuture<Secret> hmac(String name, byte[] message) {
        // Anyone can name a key. A flood under one name must not fill the queue for the others.
        Semaphore places = waiting.computeIfAbsent(name, first -> new Semaphore(MAX_WAITING_FOR_ONE_KEY));
        if (!places.tryAcquire()) {
            return CompletableFuture.failedFuture(errands.failure("has too many requests waiting for the key " + name));
        }
        return errands.<Secret>run(outcome -> compute(name, message), Secret::close)
                .whenComplete((mac, failure) -> places.release());
    }

    /** It does not log out: a login belongs to the whole process, where a newer source may be using it. */
    @Override
    public void close() {
        errands.close();
    }
}
