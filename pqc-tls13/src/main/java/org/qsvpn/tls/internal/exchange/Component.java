package org.qsvpn.tls.internal.exchange;

import java.security.SecureRandom;
import org.qsvpn.pqc.Encapsulation;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.Secret;

/** One part of a group. The client offers a public key, and the server answers with a ciphertext or its own key. */
interface Component {
    int offerSize();

    int answerSize();

    /** Makes the client's key, which serves one connection. */
    Key generate(SecureRandom random);

    /** Returns the server's secret and answer, for an offer of the right size. */
    Encapsulation answer(byte[] offer, SecureRandom random) throws EncodingException;

    /** A client's key for one component. */
    interface Key extends AutoCloseable {
        byte[] offer();

        /** Returns the secret, for an answer of the right size. */
        Secret finish(byte[] answer) throws EncodingException;

        @Override
        void close();
    }
}
