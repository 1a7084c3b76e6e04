/** The Distinguished Encoding Rules of X.690: a strict reader that follows a schema, and a writer. */
package org.qsvpn.pqc.internal.der;
