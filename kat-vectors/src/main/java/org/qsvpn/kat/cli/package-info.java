/** The {@code kat} command. */
package org.qsvpn.kat.cli;
