/** The interfaces that every algorithm implements, secrets and errors. */
package org.qsvpn.pqc;
