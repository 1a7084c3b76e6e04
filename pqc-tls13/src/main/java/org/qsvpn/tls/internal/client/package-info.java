/** The client's states, in the order of RFC 9846, A.1. */
package org.qsvpn.tls.internal.client;
