package org.qsvpn.tls;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.qsvpn.pqc.Secret;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.message.HandshakeType;
import org.qsvpn.tls.internal.message.Writer;
import org.qsvpn.tls.internal.schedule.TrafficSecret;
import org.qsvpn.tls.protocol.CipherSuite;
import org.qsvpn.tls.protocol.TlsException;

/**
 * One direction between two engines under test, in which messages can be edited in the clear. It opens records with the
 * sender's key log, and seals them again with the receiver's, so that it can play a peer that holds the keys but breaks
 * the rules. Both ends use AES-256-GCM.
 */
final class Relay {
    /** What the sender sent, before editing. */
    final List<Item> seen = new ArrayList<>();

    private final Keys senderKeys;
    private final Keys receiverKeys;
    private final End receiver;
    private Editor editor = List::of;
    private Bytes partial = Bytes.EMPTY;
    private int epoch = 1;

    /** Says what is delivered in place of an item. */
    interface Editor {
        List<Item> edit(Item item) throws TlsException;
    }

    Relay(String senderRole, List<String> senderLog, List<String> receiverLog, End receiver) {
        this.senderKeys = new Keys(senderRole, senderLog);
        this.receiverKeys = new Keys(senderRole, receiverLog);
        this.receiver = receiver;
    }

    void edit(Editor editor) {
        this.editor = editor;
    }

    /** Edits the messages of one type. */
    void edit(HandshakeType type, Editor editor) {
        edit(item -> item.is(type) ? editor.edit(item) : List.of(item));
    }

    Item first(HandshakeType type) {
        return seen.stream().filter(item -> item.is(type)).findFirst().orElseThrow();
    }

    void carry(byte[] record) {
        int recordEpoch = record[0] == Item.DATA ? epoch : 0;
        int type = record[0];
        Bytes content = Bytes.of(record).slice(5, record.length);
        if (recordEpoch > 0) {
            byte[] inner = senderKeys.crypt(Cipher.DECRYPT_MODE, epoch, Arrays.copyOf(record, 5), content.toArray());
            type = inner[inner.length - 1];
            content = Bytes.of(inner).slice(0, inner.length - 1);
        }
        try {
            if (type != Item.HANDSHAKE) {
                pass(new Item(recordEpoch, type, content));
                return;
            }
            partial = new Writer().bytes(partial).bytes(content).toBytes();
            while (partial.length() >= 4 && partial.length() >= messageSize()) {
                Item message = new Item(recordEpoch, type, partial.slice(0, messageSize()));
                partial = partial.slice(messageSize(), partial.length());
                epoch += message.is(HandshakeType.FINISHED) || message.is(HandshakeType.KEY_UPDATE) ? 1 : 0;
                pass(message);
            }
        } catch (TlsException e) {
            throw new AssertionError("the editor could not read an honest message", e);
        }
    }

    private int messageSize() throws TlsException {
        return 4 + (partial.reader("message").number(4) & 0xFFFFFF);
    }

    private void pass(Item item) throws TlsException {
        seen.add(item);
        editor.edit(item).forEach(this::deliver);
    }

    /** Gives the receiver an item, in as many records as it needs. */
    void deliver(Item item) {
        int from = 0;
        do {
            int to = Math.min(item.content().length(), from + TlsEngine.MAX_PLAINTEXT_SIZE);
            receiver.receive(record(item.withContent(item.content().slice(from, to)), 0));
            from = to;
        } while (from < item.content().length());
    }

    /** Returns an item as one record, whatever its size. It is unprotected if the receiver has no such key yet. */
    byte[] record(Item item, int padding) {
        if (item.epoch() == 0 || !receiverKeys.has(item.epoch())) {
            return new Writer()
                    .number(1, item.contentType())
                    .number(2, 0x0303)
                    .vector(2, item.content())
                    .toBytes()
                    .toArray();
        }
        Bytes inner = new Writer()
                .bytes(item.content())
                .number(1, item.contentType())
                .bytes(Bytes.of(new byte[padding]))
                .toBytes();
        Writer record = new Writer().number(1, Item.DATA).number(2, 0x0303).number(2, inner.length() + 16);
        byte[] sealed = receiverKeys.crypt(
                Cipher.ENCRYPT_MODE, item.epoch(), record.toBytes().toArray(), inner.toArray());
        return record.bytes(Bytes.of(sealed)).toBytes().toArray();
    }

    private static final class Keys {
        private final String role;
        private final List<String> log;
        private final Map<Integer, Integer> sequences = new HashMap<>();

        Keys(String role, List<String> log) {
            this.role = role;
            this.log = log;
        }

        boolean has(int epoch) {
            return line(epoch).isPresent();
        }

        private Optional<String> line(int epoch) {
            String label = role + (epoch == 1 ? "_HANDSHAKE_TRAFFIC_SECRET " : "_TRAFFIC_SECRET_0 ");
            return log.stream().filter(line -> line.startsWith(label)).findFirst();
        }

        byte[] crypt(int mode, int epoch, byte[] header, byte[] input) {
            String line = line(epoch).orElseThrow();
            byte[] logged = HexFormat.of().parseHex(line.substring(line.lastIndexOf(' ') + 1));
            // An edited hello can lead one end to another suite.
            CipherSuite suite =
                    logged.length == 48 ? CipherSuite.TLS_AES_256_GCM_SHA384 : CipherSuite.TLS_AES_128_GCM_SHA256;
            TrafficSecret secret = new TrafficSecret(suite, Secret.take(logged));
            for (int update = 2; update < epoch; update++) {
                secret = secret.next();
            }
            ByteBuffer nonce = ByteBuffer.wrap(secret.iv().exposeCopy());
            nonce.putInt(8, nonce.getInt(8) ^ (sequences.merge(epoch, 1, Integer::sum) - 1));
            try {
                Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
                cipher.init(
                        mode,
                        new SecretKeySpec(secret.key().exposeCopy(), "AES"),
                        new GCMParameterSpec(128, nonce.array()));
                cipher.updateAAD(header);
                return cipher.doFinal(input);
            } catch (GeneralSecurityException e) {
                throw new AssertionError("an engine's record does not open with its own key log", e);
            }
        }
    }
}
