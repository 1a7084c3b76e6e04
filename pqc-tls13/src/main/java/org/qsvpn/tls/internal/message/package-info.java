/** The syntax of handshake messages, extensions and alerts. Nothing here knows the state of a connection. */
package org.qsvpn.tls.internal.message;
