/** The command that runs a VPN server or client. It takes OpenVPN's arguments, and starts without picocli. */
package org.qsvpn.cli.run;
