/** ML-DSA, the lattice-based signature scheme of FIPS 204. Start at {@link org.qsvpn.pqc.mldsa.MlDsa}. */
package org.qsvpn.pqc.mldsa;
