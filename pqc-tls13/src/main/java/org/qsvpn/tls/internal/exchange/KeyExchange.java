package org.qsvpn.tls.internal.exchange;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToIntFunction;
import org.qsvpn.pqc.Encapsulation;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.KemAlgorithm;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.catalog.Algorithms;
import org.qsvpn.tls.internal.message.Bytes;
import org.qsvpn.tls.internal.message.KeyShare;
import org.qsvpn.tls.internal.message.Writer;
import org.qsvpn.tls.protocol.NamedGroup;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;

/** A group's key exchange: its components' shares and secrets, joined without lengths (RFC 10024). */
public final class KeyExchange {
    private static final Map<NamedGroup, KeyExchange> LOADED = new ConcurrentHashMap<>();

    private final NamedGroup group;
    private final List<Component> components;

    private KeyExchange(NamedGroup group) {
        this.group = group;
        this.components =
                group.components().stream().map(KeyExchange::component).toList();
    }

    /** Returns a group's exchange. Its algorithms are loaded on first use. */
    public static KeyExchange of(NamedGroup group) {
        return LOADED.computeIfAbsent(group, KeyExchange::new);
    }

    private static Component component(String name) {
        return switch (name) {
            case "X25519" -> new X25519Component();
            case "P-256" -> new NistCurveComponent("secp256r1", 32);
            case "P-384" -> new NistCurveComponent("secp384r1", 48);
            case "P-521" -> new NistCurveComponent("secp521r1", 66);
            default -> new KemComponent((KemAlgorithm) Algorithms.named(name));
        };
    }

    /** Makes a client's keys for one hello. */
    public ClientKeys generate(SecureRandom random) {
        List<Component.Key> keys = new ArrayList<>();
        for (Component component : components) {
            keys.add(component.generate(random));
        }
        return new ClientKeys(keys);
    }

    /** Returns the server's secret, with its share as the ciphertext. */
    public Encapsulation answer(Bytes offer, SecureRandom random) throws TlsException {
        List<byte[]> offers = split(offer, Component::offerSize);
        List<Secret> secrets = new ArrayList<>();
        Writer share = new Writer();
        try {
            for (int i = 0; i < offers.size(); i++) {
                Encapsulation part = components.get(i).answer(offers.get(i), random);
                secrets.add(part.secret());
                share.bytes(Bytes.of(part.ciphertext()));
            }
            return new Encapsulation(join(secrets), share.toBytes().toArray());
        } catch (EncodingException e) {
            throw invalid(e);
        } finally {
            secrets.forEach(Secret::close);
        }
    }

    /** A client's keys for one hello. */
    public final class ClientKeys implements AutoCloseable {
        private final List<Component.Key> keys;
        private final KeyShare share;

        private ClientKeys(List<Component.Key> keys) {
            Writer offer = new Writer();
            for (Component.Key key : keys) {
                offer.bytes(Bytes.of(key.offer()));
            }
            this.keys = keys;
            this.share = new KeyShare(group.code(), offer.toBytes());
        }

        public NamedGroup group() {
            return group;
        }

        public KeyShare share() {
            return share;
        }

        /** Returns the secret of the server's share, and wipes the keys, so that they cannot serve twice. */
        public Secret finish(Bytes answer) throws TlsException {
            List<Secret> secrets = new ArrayList<>();
            try {
                List<byte[]> answers = split(answer, Component::answerSize);
                for (int i = 0; i < keys.size(); i++) {
                    secrets.add(keys.get(i).finish(answers.get(i)));
                }
                return join(secrets);
            } catch (EncodingException e) {
                throw invalid(e);
            } finally {
                secrets.forEach(Secret::close);
                close();
            }
        }

        @Override
        public void close() {
            keys.forEach(Component.Key::close);
        }
    }

    private List<byte[]> split(Bytes share, ToIntFunction<Component> size) throws TlsException {
        int expected = 0;
        for (Component component : components) {
            expected += size.applyAsInt(component);
        }
        if (share.length() != expected) {
            throw new TlsException(
                    Reason.BAD_KEY_SHARE,
                    "the peer's " + group + " share has " + share.length() + " bytes, not " + expected);
        }
        List<byte[]> parts = new ArrayList<>();
        int start = 0;
        for (Component component : components) {
            int end = start + size.applyAsInt(component);
            parts.add(share.slice(start, end).toArray());
            start = end;
        }
        return parts;
    }

    private static Secret join(List<Secret> secrets) {
        int size = 0;
        for (Secret secret : secrets) {
            size += secret.length();
        }
        byte[] joined = new byte[size];
        int at = 0;
        for (Secret secret : secrets) {
            byte[] part = secret.exposeCopy();
            System.arraycopy(part, 0, joined, at, part.length);
            Arrays.fill(part, (byte) 0);
            at += part.length;
        }
        return Secret.take(joined);
    }

    private TlsException invalid(EncodingException cause) {
        return new TlsException(
                Reason.BAD_KEY_SHARE, "the peer's " + group + " share is invalid: " + cause.getMessage(), cause);
    }
}
