package org.qsvpn.tls.psk;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.Secret;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.message.Reader;
import org.qsvpn.tls.internal.words.Texts;
import org.qsvpn.tls.protocol.ExternalPsk;
import org.qsvpn.tls.protocol.PskSource;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/**
 * Long-lived secrets that both ends hold under the same names, in a key file or a PKCS#11 token. A client uses the
 * first; a server takes any. No handshake uses a secret itself: its key is the HMAC-SHA-256, under the secret, of a
 * label, the name and a fresh nonce. So a token keeps its secret, and can talk to a peer that has it in a file.
 *
 * <p>A name has 1 to 64 letters, digits and {@code . _ : @ -}, and starts with a letter or digit. It is sent in the clear.
 */
public final class SharedKeys implements PskSource {
    private static final String LABEL = "qsvpn external psk";
    private static final int NONCE_SIZE = 32;

    private final SecureRandom random = new SecureRandom();
    private final Vault vault;

    private SharedKeys(Vault vault) {
        this.vault = vault;
    }

    /**
     * Returns the content of a new key file, for the caller to store and close. Files may be joined.
     *
     * @throws IllegalArgumentException if that is no valid name
     */
    public static Secret generateFile(String name) {
        return KeyFile.generate(Labels.require(name, "a key's name"));
    }

    /** Reads a key file of at most 4 MiB. Each line is a name and 64 hexadecimal digits, or a comment after {@code #}. */
    public static SharedKeys read(Path file) throws IOException, EncodingException {
        if (Files.isDirectory(file)) {
            throw new FileSystemException(file.toString(), null, "is a folder, not a file");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readNBytes(KeyFile.MAX_SIZE + 1);
            try {
                return parse(content);
            } catch (EncodingException e) {
                throw new EncodingException(e.reason(), file + ": " + e.getMessage(), e);
            } finally {
                Arrays.fill(content, (byte) 0);
            }
        }
    }

    /** Parses the content of a key file, which the caller wipes. */
    public static SharedKeys parse(byte[] content) throws EncodingException {
        return new SharedKeys(KeyFile.parse(content));
    }

    /**
     * Logs in to a token through the JDK's SunPKCS11, and tries each key once.
     *
     * @param library the token's PKCS#11 module, which is loaded into this process
     * @param slotIndex the token's place in the module's list of slots, from 0
     * @param names the labels of secret keys that can compute HMAC-SHA-256
     * @throws TlsException if the module, the token or a key is missing, or the PIN is wrong
     * @throws IllegalArgumentException if there is no name, or one is not valid
     */
    public static SharedKeys inToken(Path library, int slotIndex, char[] pin, List<String> names) throws TlsException {
        return new SharedKeys(Token.open(library, slotIndex, pin, Labels.require(names, "a key's name")));
    }

    @Override
    public CompletionStage<ExternalPsk> issue() {
        return psk(firstName(), Bytes.random(NONCE_SIZE, random));
    }

    @Override
    public CompletionStage<ExternalPsk> find(byte[] identity) throws TlsException {
        if (identity.length <= NONCE_SIZE || Byte.toUnsignedInt(identity[0]) != identity.length - 1 - NONCE_SIZE) {
            throw new TlsException(Reason.UNKNOWN_PSK, "the client's pre-shared key is not from a key file or token");
        }
        Reader fields = Bytes.of(identity).reader("key identity");
        return psk(known(Labels.read(fields)), fields.bytes(NONCE_SIZE));
    }

    private CompletionStage<ExternalPsk> psk(String name, Bytes nonce) {
        byte[] identity = Labels.write(name).bytes(nonce).toBytes().toArray();
        return derive(LABEL, name, nonce).thenApply(key -> new ExternalPsk(name, identity, key));
    }

    String firstName() {
        return vault.names().iterator().next();
    }

    /** Returns a name that a client sent, if there is such a key. */
    String known(String name) throws TlsException {
        if (!vault.names().contains(name)) {
            throw new TlsException(
                    Reason.UNKNOWN_PSK,
                    "the client names the pre-shared key \"" + Texts.printable(name) + "\", which this side lacks");
        }
        return name;
    }

    CompletableFuture<Secret> derive(String label, String name, Bytes input) {
        return vault.hmac(name, Labels.write(label, name).bytes(input).toBytes().toArray());
    }

    @Override
    public void close() {
        vault.close();
    }
}
