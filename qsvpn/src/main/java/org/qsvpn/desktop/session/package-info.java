/** The two ends of the line between the desktop client's window and its VPN process. */
package org.qsvpn.desktop.session;
