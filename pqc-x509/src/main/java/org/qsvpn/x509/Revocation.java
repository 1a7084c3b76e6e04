package org.qsvpn.x509;

import java.math.BigInteger;
import java.time.Instant;

/**
 * One entry of a CRL.
 *
 * @param serialNumber the revoked certificate's
 * @param date when it was revoked
 * @param reason why
 */
public record Revocation(BigInteger serialNumber, Instant date, Reason reason) {
    /** Why a certificate was revoked (RFC 5280, 5.3.1). */
    public enum Reason {
        /** No reason was given. */
        UNSPECIFIED(0),
        /** The holder's private key may be in other hands. */
        KEY_COMPROMISE(1),
        /** A CA's private key may be in other hands. */
        CA_COMPROMISE(2),
        /** The holder's name or organisation changed. */
        AFFILIATION_CHANGED(3),
        /** A newer certificate replaces it. */
        SUPERSEDED(4),
        /** It is no longer needed. */
        CESSATION_OF_OPERATION(5),
        /** It is suspended, and a later CRL may leave it out. */
        CERTIFICATE_HOLD(6),
        /** A delta CRL ends a suspension. */
        REMOVE_FROM_CRL(8),
        /** The holder lost a privilege that it grants. */
        PRIVILEGE_WITHDRAWN(9),
        /** An attribute authority's private key may be in other hands. */
        AA_COMPROMISE(10);

        private final int code;

        Reason(int code) {
            this.code = code;
        }

        /** Returns the number that a CRL holds. */
        public int code() {
            return code;
        }

        /** An unknown code revokes all the same. */
        static Reason ofCode(int code) {
            for (Reason reason : values()) {
                if (reason.code == code) {
                    return reason;
                }
            }
            return UNSPECIFIED;
        }
    }
}
