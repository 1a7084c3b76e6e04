/** Runs the known answers on the twin that this JVM uses, and keeps the score. */
package org.qsvpn.kat.suite;
