package org.qsvpn.x509.path;

import java.util.List;
import java.util.Set;

/**
 * The policy inputs of RFC 5280, 6.1.1.
 *
 * @param acceptable the OIDs of the policies that the caller accepts, or an empty set for any
 * @param requireExplicit whether the path must be valid for one of them even if no CA in it says so
 * @param inhibitMapping whether CAs are forbidden to map one policy to another
 * @param inhibitAny whether {@code anyPolicy} in a certificate is ignored
 */
public record PolicyRules(Set<String> acceptable, boolean requireExplicit, boolean inhibitMapping, boolean inhibitAny) {
    /** Any policy or none will do, unless a CA in the path demands one. */
    public static final PolicyRules DEFAULT = new PolicyRules(Set.of(), false, false, false);

    /** Copies the set. */
    public PolicyRules {
        acceptable = Set.copyOf(acceptable);
    }

    /** Returns the rules under which a path must be valid for one of these policies. */
    public static PolicyRules requiring(String... oids) {
        return new PolicyRules(Set.copyOf(List.of(oids)), true, false, false);
    }
}
