/** The containers that keys and certificates come in: PEM, PKCS#7, PKCS#12 and password-based encryption. */
package org.qsvpn.x509.internal.file;
