/** TLS in front of other programs: a listener with limits, and what it can do with a connection. */
package org.qsvpn.proxy;
