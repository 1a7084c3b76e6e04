/** The interfaces that every algorithm implements, secrets, errors, and the look-up of algorithms by name. */
package org.qsvpn.pqc;
