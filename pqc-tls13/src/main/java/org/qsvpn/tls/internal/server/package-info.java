/** The server's states, in the order of RFC 9846, A.2. */
package org.qsvpn.tls.internal.server;
