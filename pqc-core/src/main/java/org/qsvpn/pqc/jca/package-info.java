/** The JCA provider {@code PQC}, and conversion between {@code java.security} keys and this library's. */
package org.qsvpn.pqc.jca;
