/**
 * The algorithms of ML-DSA (FIPS 204). A polynomial is an {@code int[256]}, and a name that ends in {@code Hat} is in the
 * NTT domain.
 */
package org.qsvpn.pqc.internal.mldsa;
