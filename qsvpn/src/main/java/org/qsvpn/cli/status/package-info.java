/** The {@code qsvpn status} command. */
package org.qsvpn.cli.status;
