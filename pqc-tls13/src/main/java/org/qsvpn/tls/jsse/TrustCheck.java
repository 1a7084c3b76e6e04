package org.qsvpn.tls.jsse;

import java.security.AlgorithmConstraints;
import java.security.CryptoPrimitive;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.tls.protocol.PeerChain;
import org.qsvpn.tls.protocol.PeerVerifier;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.x509.Certificate;
import org.qsvpn.x509.Name;
import org.qsvpn.x509.path.Purpose;

/** Puts a peer's certificates to whatever the context trusts by, and sees to it that the name is checked. */
record TrustCheck(Parameters parameters, Owner owner, SessionAdapter session) implements PeerVerifier {
    /** TLS 1.3 has no key exchange that names the certificate's role, and JSSE then says this. */
    private static final String NO_AUTH_TYPE = "UNKNOWN";

    @Override
    public List<Certificate> verify(PeerChain peer) throws CertificateException, TlsException {
        session.noteSuite(peer.cipherSuite());
        Optional<String> name = ServerNames.expected(parameters.identification(), session, peer.purpose());
        List<Certificate> path = trustedPath(new PeerChain(
                peer.certificates(), peer.purpose(), name, peer.time(), peer.cipherSuite(), peer.resumed()));
        Optional<AlgorithmConstraints> constraints = parameters.constraints();
        if (constraints.isPresent()) {
            requirePermitted(path, constraints.get());
        }
        return path;
    }

    private List<Certificate> trustedPath(PeerChain peer) throws CertificateException, TlsException {
        Context context = parameters.context();
        Optional<PeerVerifier> verifier = context.settings().trust();
        if (context.trustManager().isEmpty() && verifier.isPresent()) {
            return verifier.get().verify(peer);
        }
        X509TrustManager manager =
                context.trustManager().isPresent() ? context.trustManager().get() : context.systemTrust();
        if (manager instanceof PathTrustManager own) {
            return PeerVerifier.of(own.validator()).verify(peer);
        }
        ask(manager, peer);
        return peer.certificates();
    }

    private void ask(X509TrustManager manager, PeerChain peer) throws CertificateException {
        X509Certificate[] chain = JcaForms.of(peer.certificates());
        boolean server = peer.purpose() == Purpose.TLS_SERVER;
        String authType = server ? NO_AUTH_TYPE : chain[0].getPublicKey().getAlgorithm();
        if (manager instanceof X509ExtendedTrustManager extended) {
            // By JSSE's contract, checking the name is this manager's job.
            owner.checkTrusted(extended, chain, authType, peer.purpose());
            return;
        }
        if (server) {
            manager.checkServerTrusted(chain, authType);
        } else {
            manager.checkClientTrusted(chain, authType);
        }
        Certificate leaf = peer.certificates().get(0);
        if (peer.host().isPresent() && !leaf.matchesHost(peer.host().get())) {
            throw new CertificateException(leaf + ": not for " + peer.host().get());
        }
    }

    static void requirePermitted(List<Certificate> path, AlgorithmConstraints constraints) throws CertificateException {
        Set<CryptoPrimitive> signing = EnumSet.of(CryptoPrimitive.SIGNATURE);
        for (Certificate certificate : path) {
            X509Certificate view = certificate.toJca();
            // Nothing rests on the signature with which a root ends the path.
            boolean root =
                    path.size() > 1 && certificate.equals(path.get(path.size() - 1)) && certificate.isSelfIssued();
            if (!constraints.permits(signing, view.getPublicKey())
                    || !(root || constraints.permits(signing, view.getSigAlgName(), null))) {
                throw new CertificateException(certificate + ": the algorithm constraints forbid its key or signature");
            }
        }
    }

    /** Returns the names of the CAs that a manager accepts. They are only a hint, so unreadable ones are left out. */
    static List<Name> authorities(X509TrustManager manager) {
        List<Name> names = new ArrayList<>();
        for (X509Certificate issuer :
                Objects.requireNonNullElse(manager.getAcceptedIssuers(), new X509Certificate[0])) {
            try {
                names.add(Name.fromJca(issuer.getSubjectX500Principal()));
            } catch (EncodingException unreadable) {
                // The others still help.
            }
        }
        return names;
    }
}
