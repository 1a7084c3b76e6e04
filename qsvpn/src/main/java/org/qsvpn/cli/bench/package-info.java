/** The {@code qsvpn bench} commands. */
package org.qsvpn.cli.bench;
