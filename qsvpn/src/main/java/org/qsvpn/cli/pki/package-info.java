/** The {@code qsvpn pki} commands. */
package org.qsvpn.cli.pki;
