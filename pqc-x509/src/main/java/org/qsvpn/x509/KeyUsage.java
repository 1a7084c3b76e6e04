package org.qsvpn.x509;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/** What a certified key may do (RFC 5280, 4.2.1.3). The constants are in the order of their bits. */
public enum KeyUsage {
    /** Sign anything but certificates and CRLs, such as a TLS handshake. */
    DIGITAL_SIGNATURE,
    /** Sign as a commitment to the content. */
    NON_REPUDIATION,
    /** Encrypt or encapsulate keys. */
    KEY_ENCIPHERMENT,
    /** Encrypt data directly. */
    DATA_ENCIPHERMENT,
    /** Agree on keys. */
    KEY_AGREEMENT,
    /** Sign certificates. */
    KEY_CERT_SIGN,
    /** Sign CRLs. */
    CRL_SIGN,
    /** Only encrypt, after agreeing on a key. */
    ENCIPHER_ONLY,
    /** Only decrypt, after agreeing on a key. */
    DECIPHER_ONLY;

    private static final KeyUsage[] BY_BIT = values();

    static Set<KeyUsage> ofBits(int bits) {
        Set<KeyUsage> usages = EnumSet.noneOf(KeyUsage.class);
        for (int bit = 0; bit < BY_BIT.length; bit++) {
            if ((bits >> bit & 1) != 0) {
                usages.add(BY_BIT[bit]);
            }
        }
        return Collections.unmodifiableSet(usages);
    }
}
