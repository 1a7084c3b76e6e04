/** SubjectPublicKeyInfo and PKCS#8 for the post-quantum algorithms, shared by the JCA provider and X.509. */
package org.qsvpn.pqc.internal.keyinfo;
