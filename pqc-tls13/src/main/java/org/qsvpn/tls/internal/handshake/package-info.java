/** What the client's and the server's states share, and the connection that drives them. */
package org.qsvpn.tls.internal.handshake;
