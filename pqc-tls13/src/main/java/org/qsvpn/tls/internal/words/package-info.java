/** What errors are made of: alerts, and a peer's text made safe. */
package org.qsvpn.tls.internal.words;
