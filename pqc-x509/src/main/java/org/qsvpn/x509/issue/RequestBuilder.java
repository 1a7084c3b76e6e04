package org.qsvpn.x509.issue;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.qsvpn.pqc.internal.SystemRandom;
import org.qsvpn.pqc.internal.der.Der;
import org.qsvpn.pqc.internal.der.Tag;
import org.qsvpn.x509.CertificateRequest;
import org.qsvpn.x509.GeneralName;
import org.qsvpn.x509.Name;
import org.qsvpn.x509.internal.Oids;
import org.qsvpn.x509.keys.PrivateKeyInfo;

/** Makes a PKCS#10 request. An ML-KEM key cannot sign one; give its public key to the CA instead. */
public final class RequestBuilder {
    private final Name subject;
    private final Set<GeneralName> alternativeNames = new LinkedHashSet<>();

    private RequestBuilder(Name subject) {
        this.subject = subject;
    }

    /** Starts a request for this subject. */
    public static RequestBuilder of(Name subject) {
        return new RequestBuilder(subject);
    }

    /** Asks for an alternative name. */
    public RequestBuilder alternativeName(GeneralName name) {
        alternativeNames.add(Signing.checkAlternativeName(name));
        return this;
    }

    /** Signs with the key to be certified. */
    public CertificateRequest sign(PrivateKeyInfo key) {
        byte[] attributes = Der.absent();
        if (!alternativeNames.isEmpty()) {
            byte[] extensions =
                    Signing.extensions(List.of(Signing.alternativeNames(alternativeNames, subject.isEmpty())));
            attributes = Der.sequence(Der.oid(Oids.EXTENSION_REQUEST), Der.element(Tag.SET, extensions));
        }
        byte[] body =
                Der.sequence(Der.integer(0), subject.encoded(), key.publicKey().encoded(), Der.explicit(0, attributes));
        return Signing.sign(body, key.publicKey().usualScheme(), key, SystemRandom.INSTANCE, CertificateRequest::parse);
    }
}
