package org.qsvpn.kat.jmh;

import java.util.List;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.x509.Certificate;
import org.qsvpn.x509.Identity;
import org.qsvpn.x509.Name;
import org.qsvpn.x509.issue.CertificateBuilder;
import org.qsvpn.x509.keys.KeyType;
import org.qsvpn.x509.keys.PrivateKeyInfo;

/** A CA and the server certificate that it issued, both with keys of one type. */
record ServerPki(Certificate ca, Identity server) {
    static ServerPki of(String keyType) throws EncodingException {
        PrivateKeyInfo caKey = KeyType.named(keyType).generate();
        PrivateKeyInfo key = KeyType.named(keyType).generate();
        Certificate ca = CertificateBuilder.ca(Name.ofCommonName("CA"), caKey.publicKey())
                .selfSign(caKey);
        Certificate leaf = CertificateBuilder.server(Name.ofCommonName(TlsStack.HOST), key.publicKey(), TlsStack.HOST)
                .sign(ca, caKey);
        return new ServerPki(ca, Identity.of(key, List.of(leaf)));
    }
}
