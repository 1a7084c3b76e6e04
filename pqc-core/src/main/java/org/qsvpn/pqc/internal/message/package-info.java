/** What signature schemes do to a message before they sign it: framing, pre-hashing and holding it. */
package org.qsvpn.pqc.internal.message;
