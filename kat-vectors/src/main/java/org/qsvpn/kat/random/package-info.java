/** Generators whose output is fixed, as known answers need. */
package org.qsvpn.kat.random;
