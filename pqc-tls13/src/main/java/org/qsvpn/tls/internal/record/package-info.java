/** The record layer (RFC 9846, 5). The two directions share nothing, so that each may have its own thread. */
package org.qsvpn.tls.internal.record;
