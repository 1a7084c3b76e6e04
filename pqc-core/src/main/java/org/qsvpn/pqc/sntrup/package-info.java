/** Streamlined NTRU Prime, a lattice KEM whose ring is a field. */
package org.qsvpn.pqc.sntrup;
