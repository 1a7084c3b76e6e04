package org.qsvpn.pqc.internal;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks the method that makes a check which a specification demands. The table of mandatory checks is built from these. */
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.METHOD, ElementType.CONSTRUCTOR})
public @interface Enforces {
    /** The checks that this method makes. */
    Check[] value();

    /** One mandatory check. */
    @Retention(RetentionPolicy.CLASS)
    @Target({})
    @interface Check {
        /** The document, the place in it and the rule: "FIPS 203, 7.2: every coefficient is below q". */
        String rule();

        /** The test that fails without the check: "MlKemKeyTest.rejectsCoefficientEqualToQ". */
        String test();
    }
}
