/** The algorithms of FIPS 203 below the keys: the ring arithmetic and its twins, sampling, encoding and K-PKE. */
package org.qsvpn.pqc.internal.mlkem;
