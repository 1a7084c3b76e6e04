/** The key objects of every KEM that works on its encoded keys. */
package org.qsvpn.pqc.internal.kem;
