package org.qsvpn.config.load;

import java.util.*;
import org.qsvpn.config.*;
import org.qsvpn.tls.*;
import org.qsvpn.x509.*;

/** Scratch. */
public record TlsMaterial(
        Optional<Identity> identity, List<Certificate> authorities, List<Crl> crls, TlsSettings settings) {
    public static TlsMaterial load(Config c, java.util.function.Supplier<char[]> ask) throws ConfigException {
        try {
            Optional<Identity> id = Optional.empty();
            TlsSettings s = TlsSettings.defaults().withSignatureSchemes(List.of(SignatureScheme.values()));
            if (c.tls().key().isPresent()) {
                id = Optional.of(Identity.of(
                        PkiFile.parse(c.tls().key().get().read()).privateKey(),
                        PkiFile.parse(c.tls().certificate().orElseThrow().read())
                                .certificates()));
                s = s.withCredentials(Credential.of(id.get()));
            }
            if (!c.tls().groups().isEmpty()) {
                s = s.withGroups(
                        c.tls().groups().stream().map(NamedGroup::named).toList());
            }
            return new TlsMaterial(
                    id,
                    c.tls().ca().isEmpty()
                            ? List.of()
                            : PkiFile.parse(c.tls().ca().get().read()).certificates(),
                    List.of(),
                    s);
        } catch (org.qsvpn.pqc.EncodingException e) {
            throw new IllegalStateException(e);
        }
    }
}
