package org.qsvpn.tls.internal.message;

import java.util.Locale;

/** The extensions that an engine knows. Others are ignored in a request and refused in an answer. */
public enum ExtensionType {
    SERVER_NAME(0),
    SUPPORTED_GROUPS(10),
    SIGNATURE_ALGORITHMS(13),
    APPLICATION_LAYER_PROTOCOL_NEGOTIATION(16),
    COMPRESS_CERTIFICATE(27),
    TLS_CERT_WITH_EXTERN_PSK(33),
    PRE_SHARED_KEY(41),
    EARLY_DATA(42),
    SUPPORTED_VERSIONS(43),
    COOKIE(44),
    PSK_KEY_EXCHANGE_MODES(45),
    CERTIFICATE_AUTHORITIES(47),
    SIGNATURE_ALGORITHMS_CERT(50),
    KEY_SHARE(51);

    private final int code;
    private final String description = name().toLowerCase(Locale.ROOT) + " extension";

    ExtensionType(int code) {
        this.code = code;
    }

    public int code() {
        return code;
    }

    @Override
    public String toString() {
        return description;
    }
}
