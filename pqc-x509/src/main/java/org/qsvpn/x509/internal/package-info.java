/** Small things that several packages of this module need. */
package org.qsvpn.x509.internal;
