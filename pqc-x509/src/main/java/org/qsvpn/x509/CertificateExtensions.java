package org.qsvpn.x509;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.internal.der.DerReader;
import org.qsvpn.pqc.internal.der.Tag;
import org.qsvpn.x509.internal.Oids;

/** The extensions that every user of a certificate needs, decoded once. The validator decodes those only it needs. */
final class CertificateExtensions {
    final List<Extension> all;
    boolean ca;
    OptionalInt maxPathLength = OptionalInt.empty();
    List<GeneralName> alternativeNames = List.of();

    @Nullable
    Set<KeyUsage> keyUsage;

    @Nullable
    List<String> extendedKeyUsage;

    byte @Nullable [] subjectKeyId;
    byte @Nullable [] authorityKeyId;

    CertificateExtensions(List<Extension> all) throws EncodingException {
        this.all = all;
        for (Extension extension : all) {
            try {
                decode(extension);
            } catch (EncodingException e) {
                throw new EncodingException(
                        e.reason(), "in the extension " + extension.oid() + ": " + e.getMessage(), e);
            }
        }
    }

    private void decode(Extension extension) throws EncodingException {
        DerReader value = extension.reader();
        switch (extension.oid()) {
            case Oids.BASIC_CONSTRAINTS -> {
                DerReader fields = value.last(Tag.SEQUENCE);
                ca = fields.flag(Tag.BOOLEAN);
                maxPathLength = fields.hasMore() ? OptionalInt.of(fields.natural(Tag.INTEGER)) : OptionalInt.empty();
                fields.end();
            }
            case Oids.KEY_USAGE -> {
                keyUsage = KeyUsage.ofBits(value.namedBits(Tag.BIT_STRING));
                value.end();
            }
            case Oids.EXTENDED_KEY_USAGE -> {
                DerReader list = value.last(Tag.SEQUENCE);
                List<String> purposes = new ArrayList<>();
                while (list.hasMore()) {
                    purposes.add(list.oid());
                }
                extendedKeyUsage = List.copyOf(purposes);
            }
            case Oids.SUBJECT_ALT_NAME -> alternativeNames = GeneralName.readAll(extension);
            case Oids.SUBJECT_KEY_ID ->
                subjectKeyId = value.last(Tag.OCTET_STRING).rest();
            case Oids.AUTHORITY_KEY_ID -> {
                DerReader id = value.last(Tag.SEQUENCE).optional(Tag.primitive(0));
                authorityKeyId = id == null ? null : id.rest();
            }
            default -> {}
        }
    }
}
