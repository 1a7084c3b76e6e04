/** Authentication by certificate: showing ours, and turning the peer's into a proof. */
package org.qsvpn.tls.internal.auth;
