package org.qsvpn.x509.path;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.x509.Certificate;
import org.qsvpn.x509.Name;
import org.qsvpn.x509.path.PathException.Reason;

/**
 * One depth-first search from a leaf to the anchors (RFC 4158). No signature is verified until names lead to an anchor,
 * and then from the top down.
 */
final class PathSearch {
    private static final int MAX_PATH_LENGTH = 16;

    private final Trust trust;
    private final List<Certificate> presented;
    private final Instant time;
    private final Budget budget;

    /** The certificates whose status depends on this search, which therefore cannot vouch for a CRL in it. */
    private final Set<Certificate> waiting;

    private final List<Certificate> path = new ArrayList<>();
    private @Nullable VerifiedChain found;
    private @Nullable PathException failure;

    PathSearch(Trust trust, List<Certificate> presented, Instant time) {
        this(trust, presented, time, new Budget(presented.get(0)), Set.of());
    }

    private PathSearch(
            Trust trust, List<Certificate> presented, Instant time, Budget budget, Set<Certificate> waiting) {
        this.trust = trust;
        this.presented = presented;
        this.time = time;
        this.budget = budget;
        this.waiting = waiting;
    }

    VerifiedChain run(Purpose purpose) throws PathException {
        Certificate leaf = presented.get(0);
        try {
            extend(leaf, purpose, null);
        } catch (PathException overBudget) {
            failure = overBudget;
        }
        if (found != null) {
            return found;
        }
        throw failure != null ? failure : unknownIssuer(leaf);
    }

    /** Tells whether the holder of a separate CRL key has a valid path to the same anchor (RFC 5280, 6.3.3 f). */
    private boolean vouchesFor(Certificate signer, Certificate anchor) throws PathException {
        if (waiting.contains(signer)) {
            return false;
        }
        Set<Certificate> nowWaiting = new HashSet<>(waiting);
        nowWaiting.add(signer);
        PathSearch search = new PathSearch(trust, presented, time, budget, nowWaiting);
        search.extend(signer, Purpose.ANY, anchor);
        return search.found != null;
    }

    /** Tries every path through {@code certificate}, and throws only when the budget is spent. */
    private void extend(Certificate certificate, Purpose purpose, @Nullable Certificate onlyAnchor)
            throws PathException {
        budget.step();
        path.add(certificate);
        if (trust.isAnchor(certificate)) {
            if (onlyAnchor == null || onlyAnchor.equals(certificate)) {
                check(purpose);
            }
        } else if (path.size() == MAX_PATH_LENGTH) {
            note(new PathException(Reason.LIMIT_EXCEEDED, path.get(0), "its path has more than 16 certificates"));
        } else {
            List<Certificate> issuers = named(certificate.issuer());
            issuers.removeIf(issuer -> !certificate.namesAsIssuer(issuer) || path.contains(issuer));
            if (issuers.isEmpty()) {
                note(unknownIssuer(certificate));
            }
            for (Certificate issuer : issuers) {
                if (canImprove(issuer, onlyAnchor)) {
                    extend(issuer, purpose, onlyAnchor);
                }
            }
        }
        path.remove(path.size() - 1);
    }

    /** Once a path is found, the search goes on only for a post-quantum one in place of a classical one. */
    private boolean canImprove(Certificate issuer, @Nullable Certificate onlyAnchor) {
        return found == null
                || (onlyAnchor == null
                        && !found.isPostQuantum()
                        && hasPostQuantumKey(issuer)
                        && path.stream().allMatch(PathSearch::hasPostQuantumKey));
    }

    private static boolean hasPostQuantumKey(Certificate certificate) {
        try {
            return certificate.publicKey().type().isPostQuantum();
        } catch (EncodingException e) {
            return false;
        }
    }

    /** Returns the certificates of a subject, anchors first. */
    private List<Certificate> named(Name subject) {
        List<Certificate> certificates = new ArrayList<>(trust.anchorsNamed(subject));
        certificates.addAll(trust.intermediates().getOrDefault(subject, List.of()));
        for (Certificate certificate : presented) {
            if (certificate.subject().equals(subject) && !certificates.contains(certificate)) {
                certificates.add(certificate);
            }
        }
        return certificates;
    }

    private void check(Purpose purpose) throws PathException {
        try {
            VerifiedChain chain = new PathCheck(trust.policies(), time, budget).run(path, purpose);
            if (!trust.crls().isEmpty() || trust.revocationCheck() != RevocationCheck.WHERE_AVAILABLE) {
                new RevocationStatus(trust, time, budget, this::named, this::vouchesFor).check(chain.certificates());
            }
            found = chain;
        } catch (PathException e) {
            budget.step();
            note(e);
        }
    }

    /** Keeps the failure of the path that came nearest to being the intended one. */
    private void note(PathException candidate) {
        if (failure == null || nearness(candidate) > nearness(failure)) {
            failure = candidate;
        }
    }

    private static int nearness(PathException failure) {
        return switch (failure.reason()) {
            case UNKNOWN_ISSUER -> 0;
            case BAD_SIGNATURE -> 1;
            case REVOKED -> 3;
            default -> 2;
        };
    }

    private PathException unknownIssuer(Certificate certificate) {
        String problem;
        if (!trust.anchorsNamed(certificate.issuer()).isEmpty()) {
            problem = "its issuer has the name of the trusted " + certificate.issuer() + ", but another key";
        } else if (certificate.isSelfIssued()) {
            problem = "it is self-signed, and not a trusted CA";
        } else {
            problem = "its issuer " + certificate.issuer() + " is neither a trusted CA nor in the chain";
        }
        return new PathException(Reason.UNKNOWN_ISSUER, certificate, problem);
    }
}
