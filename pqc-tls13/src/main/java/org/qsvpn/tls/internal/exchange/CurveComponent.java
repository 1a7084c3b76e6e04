package org.qsvpn.tls.internal.exchange;

import java.security.SecureRandom;
import org.qsvpn.pqc.Encapsulation;
import org.qsvpn.pqc.EncodingException;

/** Diffie-Hellman on a curve, where the answer is an offer of the server's own. */
interface CurveComponent extends Component {
    @Override
    default int answerSize() {
        return offerSize();
    }

    @Override
    default Encapsulation answer(byte[] offer, SecureRandom random) throws EncodingException {
        try (Key key = generate(random)) {
            return new Encapsulation(key.finish(offer), key.offer());
        }
    }
}
