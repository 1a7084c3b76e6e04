package org.qsvpn.x509.path;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.qsvpn.pqc.BadSignatureException;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.x509.Certificate;
import org.qsvpn.x509.Crl;
import org.qsvpn.x509.KeyUsage;
import org.qsvpn.x509.Name;
import org.qsvpn.x509.Revocation;
import org.qsvpn.x509.path.PathException.Reason;

/**
 * Checks a path that is otherwise valid against the CRLs (RFC 5280, 6.3).
 *
 * @param candidates gives the certificates of a name, among which may be the holder of a separate CRL key
 */
record RevocationStatus(
        Trust trust, Instant time, Budget budget, Function<Name, List<Certificate>> candidates, Voucher voucher) {

    /** Tells whether a certificate outside the path has a valid path of its own to {@code anchor}. */
    interface Voucher {
        boolean vouchesFor(Certificate signer, Certificate anchor) throws PathException;
    }

    /** Goes from the top down, so that a CA in the path has passed before its CRL is believed. */
    void check(List<Certificate> path) throws PathException {
        for (int i = path.size() - 2; i >= 0; i--) {
            boolean required = switch (trust.revocationCheck()) {
                case EVERY_LINK -> true;
                case LEAF_ONLY -> i == 0;
                case WHERE_AVAILABLE -> false;
            };
            check(path.get(i), path.subList(i + 1, path.size()), required);
        }
    }

    private void check(Certificate certificate, List<Certificate> above, boolean required) throws PathException {
        int covered = 0;
        Crl stale = null;
        Crl forged = null;
        for (Crl crl : trust.crls().getOrDefault(certificate.issuer(), List.of())) {
            if (!isAuthentic(crl, above)) {
                forged = crl;
                continue;
            }
            int reasons = reasonsCovered(crl, certificate);
            Optional<Revocation> entry = crl.revocation(certificate.serialNumber());
            if (reasons != 0 && entry.isPresent()) {
                throw revoked(certificate, entry.get());
            }
            if (isCurrent(crl)) {
                covered |= reasons;
            } else if (reasons != 0) {
                stale = crl;
            }
        }
        if (covered == CrlScope.ALL_REASONS) {
            return;
        }
        if (required && stale != null) {
            String problem = time.isBefore(stale.thisUpdate())
                    ? " is not valid before " + stale.thisUpdate()
                    : " expired on " + stale.nextUpdate().orElseThrow() + "; its CA must issue a new one";
            throw new PathException(Reason.CRL_EXPIRED, certificate, stale + problem);
        }
        if (forged != null && stale == null) {
            throw new PathException(
                    Reason.BAD_CRL, certificate, forged + " is not signed by a key of that CA that may sign CRLs");
        }
        if (required) {
            throw new PathException(Reason.NO_CRL, certificate, "no CRL of " + certificate.issuer() + " covers it");
        }
    }

    /** An authentic CRL that cannot be understood may revoke the certificate, whatever the other CRLs say. */
    private static int reasonsCovered(Crl crl, Certificate certificate) throws PathException {
        try {
            return CrlScope.reasonsCovered(crl, certificate);
        } catch (EncodingException e) {
            throw new PathException(Reason.BAD_CRL, certificate, crl + " cannot be used: " + e.getMessage());
        }
    }

    private boolean isCurrent(Crl crl) {
        return !time.isBefore(crl.thisUpdate())
                && !time.isAfter(crl.nextUpdate().orElse(time));
    }

    private boolean isAuthentic(Crl crl, List<Certificate> above) throws PathException {
        for (Certificate ca : above) {
            if (ca.subject().equals(crl.issuer()) && signed(ca, crl)) {
                return true;
            }
        }
        Certificate anchor = above.get(above.size() - 1);
        for (Certificate other : candidates.apply(crl.issuer())) {
            if (!above.contains(other) && signed(other, crl) && voucher.vouchesFor(other, anchor)) {
                return true;
            }
        }
        return false;
    }

    private boolean signed(Certificate signer, Crl crl) throws PathException {
        if (!PathCheck.allows(signer, KeyUsage.CRL_SIGN)) {
            return false;
        }
        budget.signature();
        try {
            crl.verifySignature(signer.publicKey());
            return true;
        } catch (BadSignatureException | EncodingException e) {
            return false;
        }
    }

    private static PathException revoked(Certificate certificate, Revocation entry) {
        String why = entry.reason() == Revocation.Reason.UNSPECIFIED
                ? ""
                : " (" + entry.reason().name().toLowerCase(Locale.ROOT).replace('_', ' ') + ")";
        return new PathException(Reason.REVOKED, certificate, "revoked on " + entry.date() + why);
    }
}
