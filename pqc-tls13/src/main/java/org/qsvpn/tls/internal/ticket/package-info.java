/** Session tickets: what a client keeps, and what a server seals in them so that it keeps nothing. */
package org.qsvpn.tls.internal.ticket;
