/** The bytecode check: it follows secret values through compiled code and finds where they could steer timing. */
package org.qsvpn.kat.flow;
