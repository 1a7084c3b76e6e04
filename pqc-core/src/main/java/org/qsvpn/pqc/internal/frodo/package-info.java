/**
 * FrodoKEM, as draft-longa-cfrg-frodokem gives it. Matrix entries are shorts, since q divides 2^16; only packing
 * reduces them further.
 */
package org.qsvpn.pqc.internal.frodo;
