/** Writes and reads the text of NIST's KAT files. */
package org.qsvpn.kat.rsp;
