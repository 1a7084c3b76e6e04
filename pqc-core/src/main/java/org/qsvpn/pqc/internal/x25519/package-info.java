/** X25519 (RFC 7748), for the hybrid handshake, where the JDK's would cost more than all the lattice work. */
package org.qsvpn.pqc.internal.x25519;
