package org.qsvpn.x509.path;

import java.security.cert.CertificateException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.x509.Certificate;

/** A chain is not to be trusted. The message names the certificate and the cause, and is safe to print. */
public final class PathException extends CertificateException {
    private static final long serialVersionUID = 1L;

    /** Why the chain was refused. Later releases may add reasons. */
    public enum Reason {
        /** No certificate was presented. */
        EMPTY_CHAIN,
        /** No chain of issuers leads to an anchor. */
        UNKNOWN_ISSUER,
        /** A certificate was not signed by the key of the issuer that it names. */
        BAD_SIGNATURE,
        /** A certificate's last day has passed. */
        EXPIRED,
        /** A certificate's first day has not come. */
        NOT_YET_VALID,
        /** A CRL lists a certificate. */
        REVOKED,
        /** No CRL covers a certificate that needs one. */
        NO_CRL,
        /** The CRL that covers a certificate is past its next update, or dated in the future. */
        CRL_EXPIRED,
        /** An issuer's CRL is forged, malformed or of an unsupported kind. */
        BAD_CRL,
        /** An issuer is not a CA. */
        NOT_A_CA,
        /** More CAs follow a CA than it allows. */
        PATH_TOO_LONG,
        /** A key usage forbids what the key was used for. */
        KEY_USAGE,
        /** An extended key usage does not include the purpose. */
        WRONG_PURPOSE,
        /** The leaf is not for the host. */
        WRONG_HOST,
        /** A name lies outside what a CA may certify. */
        NAME_CONSTRAINT,
        /** The path is valid for no acceptable policy. */
        POLICY,
        /** A critical extension is unknown. */
        UNKNOWN_CRITICAL_EXTENSION,
        /** A key or signature algorithm is unknown or obsolete. */
        UNSUPPORTED_ALGORITHM,
        /** A key is too short. */
        WEAK_ALGORITHM,
        /** A key or an extension breaks its format. */
        MALFORMED,
        /** The chain exceeds a limit of size or of work. */
        LIMIT_EXCEEDED
    }

    /** Why the chain was refused. */
    private final Reason reason;

    private final transient @Nullable Certificate certificate;

    PathException(Reason reason, @Nullable Certificate certificate, String problem) {
        super(certificate == null ? problem : certificate + ": " + problem);
        this.reason = reason;
        this.certificate = certificate;
    }

    static PathException of(Certificate certificate, EncodingException cause) {
        Reason reason = switch (cause.reason()) {
            case UNSUPPORTED -> Reason.UNSUPPORTED_ALGORITHM;
            case LIMIT_EXCEEDED -> Reason.LIMIT_EXCEEDED;
            default -> Reason.MALFORMED;
        };
        PathException error = new PathException(reason, certificate, String.valueOf(cause.getMessage()));
        error.initCause(cause);
        return error;
    }

    /** Returns why the chain was refused. */
    public Reason reason() {
        return reason;
    }

    /** Returns the certificate at fault, unless there was none. */
    public Optional<Certificate> certificate() {
        return Optional.ofNullable(certificate);
    }
}
