package org.qsvpn.pqc.internal;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a deliberate exception to the bytecode check. The conformance report lists each with its reason, so keep the
 * marked method small.
 */
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Declassified {
    /** Why the exception is safe. */
    String value();

    /** What is excepted. */
    Scope scope() default Scope.RESULT;

    /** The extent of an exception. */
    enum Scope {
        /** The body is checked, and the result is public: a rejection decision, a public key, a challenge. */
        RESULT,
        /** The body is not checked, and what it computes from secrets stays secret: rejection sampling, a division. */
        BODY
    }
}
