/**
 * Streamlined NTRU Prime, round 3, as draft-josefsson-ntruprime-streamlined-00 specifies it. A polynomial is an array of
 * its p coefficients, lowest first, each the representative nearest to zero.
 */
package org.qsvpn.pqc.internal.sntrup;
