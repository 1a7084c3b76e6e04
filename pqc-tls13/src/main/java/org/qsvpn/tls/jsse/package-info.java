/** The engine behind Java's own TLS interfaces. {@link org.qsvpn.tls.jsse.PqcTls} is the place to start. */
package org.qsvpn.tls.jsse;
