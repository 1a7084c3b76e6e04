package org.qsvpn.x509.path;

/** Which certificates need a current CRL. Under each choice, one that its issuer's CRL lists is refused. */
public enum RevocationCheck {
    /** All but the anchor, as with OpenVPN's {@code crl-verify}. */
    EVERY_LINK,
    /** The leaf. */
    LEAF_ONLY,
    /** None: a missing or expired CRL is no error. */
    WHERE_AVAILABLE
}
