package org.qsvpn.tls.psk;

import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.qsvpn.pqc.Secret;

/** Holds named secrets, and computes with them without giving them out. */
interface Vault {
    /** Returns at least one name, in the order given. */
    Set<String> names();

    /** Returns HMAC-SHA-256 under the secret of one of {@link #names()}. */
    CompletableFuture<Secret> hmac(String name, byte[] message);

    void close();
}
