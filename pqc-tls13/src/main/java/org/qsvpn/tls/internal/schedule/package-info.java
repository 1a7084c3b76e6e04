/** The transcript and the key schedule (RFC 9846, 4.1 and 7). Each stage is a type, and wipes the one before it. */
package org.qsvpn.tls.internal.schedule;
