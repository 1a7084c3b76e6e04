package org.qsvpn.x509.fuzz;

import static org.junit.jupiter.api.Assertions.assertFalse;

import java.security.GeneralSecurityException;

/** A step of a fuzz target, which may refuse its input but only with a checked exception that is safe to print. */
interface Attempt {
    void attempt() throws GeneralSecurityException;

    static void run(Attempt step) {
        try {
            step.attempt();
        } catch (GeneralSecurityException refused) {
            assertOneLine(refused.getMessage());
        }
    }

    static void assertOneLine(Object printed) {
        assertFalse(printed.toString().chars().anyMatch(Character::isISOControl), printed::toString);
    }
}
