package org.qsvpn.pqc.internal;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a method, or every method of a class, as a starting point of the bytecode check. The check follows
 * {@link Sensitive} values through it and through all that it calls, and rejects a division, remainder, branch or array
 * index that depends on one. Assertions are exempt.
 */
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.TYPE, ElementType.METHOD, ElementType.CONSTRUCTOR})
public @interface SecretFlow {}
